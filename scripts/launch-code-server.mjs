import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./commands.mjs";
import { endTree, killTree } from "./process-tree.mjs";
import { provisionCodeServer } from "./provision/code-server.mjs";

const START_LIMIT_MS = 90_000;

/**
 * Installs `vsix` (none, one or several) into `profile` and serves the editor on a free loopback port: behind `password`, or open
 * when there is none. Whatever way this process exits, short of SIGKILL, the editor ends with it.
 */
export async function launchCodeServer({ profile, vsix, env, password, args = [] }) {
  const { node, entry } = await provisionCodeServer();
  // The password goes in a private file: other users can read a command line, and terminals inherit a variable.
  const config = join(profile.folder, "code-server.yaml");
  writeFileSync(config, JSON.stringify(password ? { auth: "password", password } : { auth: "none" }), { mode: 0o600 });
  const command = [entry, "--config", config, ...profile.args];
  // Unless it knows that it was started from a shell, the editor replaces PATH with a login shell's.
  const options = { cwd: profile.folder, env: { ...withoutOverrides(env), VSCODE_CLI: "1" } };
  const installs = [vsix ?? []].flat().flatMap((file) => ["--install-extension", file]);
  if (installs.length > 0) await run(node, [...command, ...installs, "--force"], options);

  const serve = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const child = spawn(node, [...command, ...serve, "--disable-getting-started-override", ...args], {
    ...options,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const kill = () => killTree(child.pid);
  process.on("exit", kill);
  const stop = async () => {
    await endTree(child.pid);
    process.off("exit", kill);
  };

  let output = "";
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  const listening = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output = (output + chunk).slice(-50_000);
        const url = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
        if (url) resolve(url);
      });
    }
    setTimeout(resolve, START_LIMIT_MS).unref();
    void exited.then(() => resolve());
  });
  const url = await listening;
  if (!url) {
    await stop();
    throw new Error(`code-server did not start. It said:\n${output}`);
  }
  return { url, pid: child.pid, exited, stop, output: () => output };
}

/** code-server lets these beat its arguments, or hands the request to an editor that is already running. */
function withoutOverrides(env) {
  const overrides = /^(PASSWORD|HASHED_PASSWORD|PORT|CODE_SERVER_.*|VSCODE_.*)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !overrides.test(name)));
}
