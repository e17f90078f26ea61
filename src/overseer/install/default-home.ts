import { existsSync, readdirSync, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Machine } from "./machine";

export const EXTENSION_ID = "overseer.overseer";

const OTHER_DESKTOP_EDITORS = ["Code - Insiders", "Code - OSS", "VSCodium", "Cursor"];
const EDITOR_SERVERS = [
  ".vscode-server",
  ".vscode-server-insiders",
  ".vscode-remote",
  ".vscodium-server",
  ".cursor-server",
];

/** The home for a command that no launcher started: the one that the person's editor uses, or would use. */
export function findHome(machine: Pick<Machine, "env" | "platform" | "userHome">): string {
  const { env, platform, userHome } = machine;
  const { resolve } = platform === "win32" ? win32 : posix;
  // No shell has expanded the tilde of a value that comes from a settings file.
  if (env.OVERSEER_HOME) return resolve(env.OVERSEER_HOME.replace(/^~(?=$|[\\/])/, () => userHome));
  const candidates = editorHomes(machine);
  const homes = candidates.filter((home) => existsSync(home));
  return homes.sort((one, other) => lastUsedMs(other) - lastUsedMs(one))[0] ?? candidates[0];
}

/** Where each editor that we know of would keep the home, the usual one first. */
export function editorHomes({
  env,
  platform,
  userHome,
}: Pick<Machine, "env" | "platform" | "userHome">): [string, ...string[]] {
  const { join } = platform === "win32" ? win32 : posix;
  let desktopData = xdgFolder(env.XDG_CONFIG_HOME) ?? join(userHome, ".config");
  let codeServerData = join(xdgFolder(env.XDG_DATA_HOME) ?? join(userHome, ".local", "share"), "code-server");
  if (platform === "darwin") desktopData = join(userHome, "Library", "Application Support");
  if (platform === "win32") {
    desktopData = env.APPDATA || join(userHome, "AppData", "Roaming");
    codeServerData = join(env.LOCALAPPDATA || join(userHome, "AppData", "Local"), "code-server", "Data");
  }

  const homeIn = (editorData: string) => join(editorData, "User", "globalStorage", EXTENSION_ID);
  const usual = homeIn(join(desktopData, "Code"));
  const others = [
    ...OTHER_DESKTOP_EDITORS.map((editor) => join(desktopData, editor)),
    ...EDITOR_SERVERS.map((server) => join(userHome, server, "data")),
    codeServerData,
  ];
  return [usual, ...others.map(homeIn)];
}

/** The XDG specification says to ignore a value that is empty or relative. */
export function xdgFolder(value: string | undefined): string | undefined {
  return value?.startsWith("/") ? value : undefined;
}

/** Appending to a journal does not touch its folder, so the entries count too. */
function lastUsedMs(home: string): number {
  try {
    const changedMs = (name: string) => statSync(`${home}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Math.max(...[".", ...readdirSync(home)].map(changedMs));
  } catch {
    return 0;
  }
}
