import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { OverseerError } from "../base/errors";
import { digest } from "../base/ids";
import { xdgFolder } from "./default-home";
import { existingLauncher, launcherPath } from "./launcher";
import type { Machine } from "./machine";
import { type DaemonCommand, launchdAgent, systemdUnit } from "./service-definitions";
import { isSameTrace, readTraces, recordTrace } from "./trace-record";
import { makeTracedFolder, writeTracedFile } from "./traced-files";
import { undoTraces } from "./traces";

type ServiceOptions = { home: string } & Machine;
type Installer = (options: ServiceOptions, homeKey: string, daemon: DaemonCommand) => Promise<InstalledService>;

export interface InstalledService {
  name: string;
  path: string;
}

const BY_HAND = 'Run "overseer daemon" yourself, or from whatever starts your programs at login.';

/** Starts the daemon now and at each login. One that is running already is left running, agents and all. */
export async function installService(options: ServiceOptions): Promise<InstalledService> {
  const { platform, env } = options;
  const install = platform === "linux" ? installUnit : platform === "darwin" ? installAgent : undefined;
  if (!install) throw new OverseerError("refused", `Installing the daemon needs systemd or launchd. ${BY_HAND}`);
  existingLauncher(options.home, platform);
  const home = realpathSync(options.home);
  const searchPath = (env.PATH ?? "").split(":").filter(isAbsolute).join(":") || "/usr/local/bin:/usr/bin:/bin";
  const before = readTraces(home);
  try {
    return await install(options, digest(home).slice(0, 12), { launcher: launcherPath(home, platform), searchPath });
  } catch (error) {
    const added = readTraces(home).filter((trace) => !before.some((old) => isSameTrace(old, trace)));
    await undoTraces(options, added);
    throw error;
  }
}

const installUnit: Installer = async ({ home, env, userHome, run }, homeKey, daemon) => {
  const systemctl = (...args: string[]) => run("systemctl", ["--user", ...args]);
  await mustSucceed(systemctl("show-environment"), "There is no systemd user session");
  const name = `overseer-${homeKey}.service`;
  const folder = join(xdgFolder(env.XDG_CONFIG_HOME) ?? join(userHome, ".config"), "systemd", "user");
  const path = join(folder, name);
  const link = join(folder, "default.target.wants", name);
  writeTracedFile(home, path, systemdUnit(daemon), 0o644);
  makeTracedFolder(home, dirname(link));
  recordTrace(home, { kind: "enabled-unit", path: link, name });
  recordTrace(home, { kind: "running-service", path, name, manager: "systemd" });
  // Enabling also makes systemd reread its units.
  await mustSucceed(systemctl("enable", "--now", name), `systemd would not start ${name}`);
  return { name, path };
};

const installAgent: Installer = async ({ home, userHome, userId, run }, homeKey, daemon) => {
  const domain = `gui/${userId}`;
  await mustSucceed(run("launchctl", ["print", domain]), "You are not logged in at this Mac's desktop");
  const name = `overseer.daemon.${homeKey}`;
  const target = `${domain}/${name}`;
  const path = join(userHome, "Library", "LaunchAgents", `${name}.plist`);
  writeTracedFile(home, path, launchdAgent(name, daemon), 0o644);
  recordTrace(home, { kind: "running-service", path, name: target, manager: "launchd" });
  const isLoaded = (await run("launchctl", ["print", target])).exitCode === 0;
  const start = isLoaded ? ["kickstart", target] : ["bootstrap", domain, path];
  await mustSucceed(run("launchctl", start), `launchd would not start ${name}`);
  return { name, path };
};

async function mustSucceed(command: ReturnType<Machine["run"]>, problem: string): Promise<void> {
  const { exitCode, output } = await command;
  if (exitCode !== 0) throw new OverseerError("refused", `${problem} (${output}). ${BY_HAND}`);
}
