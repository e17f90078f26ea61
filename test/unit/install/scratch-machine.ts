import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeLauncher } from "../../../src/overseer/install/launcher";
import { scratchFolder } from "../../support/scratch";

export const AWKWARD_NAME = 'it\'s "a" $HOME `id` 100%h & <ünï> \\';

const REPORTING_CLI = `const { OVERSEER_HOME: home, ELECTRON_RUN_AS_NODE: asNode } = process.env;
console.log(JSON.stringify({ args: process.argv.slice(2), home, asNode, pid: process.pid }));
process.exitCode = 7;`;

/** A home with a launcher, and an empty user folder whose service manager only notes what it is told. */
export function scratchMachine(platform: NodeJS.Platform = "linux", name = AWKWARD_NAME) {
  const folder = join(scratchFolder(), name);
  const [home, userHome, runtime, cliPath] = ["home", "user", "runtime", "cli.js"].map((each) => join(folder, each));
  mkdirSync(userHome, { recursive: true });
  symlinkSync(process.execPath, runtime);
  writeFileSync(cliPath, REPORTING_CLI);
  writeLauncher({ home, runtime, cliPath, platform });

  const commands: string[] = [];
  /** Exit codes by verb. */
  const failures: Record<string, number> = {};
  const loaded = new Set(["gui/501"]);
  async function run(command: string, args: string[]) {
    commands.push([command, ...args].join(" "));
    const [verb, first, second] = args.filter((arg) => !arg.startsWith("--"));
    if (failures[verb]) return { exitCode: failures[verb], output: `${verb} failed` };
    const link = () => join(userHome, ".config/systemd/user/default.target.wants", first);
    if (verb === "enable" || verb === "disable") rmSync(link(), { force: true });
    if (verb === "enable") symlinkSync(`../${first}`, link());
    if (verb === "bootstrap") loaded.add(`${first}/${/([^/]+)\.plist$/.exec(second)?.[1]}`);
    return { exitCode: verb === "print" && !loaded.has(first) ? 113 : 0, output: "" };
  }

  const env: NodeJS.ProcessEnv = { PATH: "/usr/bin:/bin" };
  const leftBehind = () => readdirSync(userHome, { recursive: true });
  return { home, userHome, userId: 501, runtime, cliPath, platform, env, run, commands, failures, leftBehind };
}
