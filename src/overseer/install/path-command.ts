import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { commandFileName, existingLauncher } from "./launcher";
import type { Machine } from "./machine";
import { batchScript, shellQuote, shellScript } from "./scripts";
import { writeTracedFile } from "./traced-files";

type CommandOptions = { home: string } & Pick<Machine, "platform" | "userHome" | "env">;

/** Installs a forwarder to the launcher. When `onPath` is false, the person must add its folder to PATH themselves. */
export function installCommand(options: CommandOptions): { path: string; onPath: boolean } {
  const { home, platform, userHome, env } = options;
  const launcher = existingLauncher(home, platform);
  const pathFolders = (env.PATH ?? env.Path ?? "").split(platform === "win32" ? ";" : ":").filter(isAbsolute);
  const isOnPath = (folder: string) =>
    pathFolders.some((other) => canonical(other, platform) === canonical(folder, platform));
  const folder =
    personalFolders(options).find((each) => isOnPath(each) && mayWriteIn(each)) ?? join(userHome, ".local", "bin");
  const path = join(folder, commandFileName(platform));
  const forwarder =
    platform === "win32"
      ? batchScript({ OVERSEER_LAUNCHER: launcher }, ['"%OVERSEER_LAUNCHER%" %*'])
      : shellScript([`exec ${shellQuote(launcher)} "$@"`]);
  writeTracedFile(home, path, forwarder, 0o755);
  return { path, onPath: isOnPath(folder) };
}

/** Not just any writable folder on PATH: that may be a repository's, a package manager's, or shared between users. */
function personalFolders({ platform, userHome, env }: CommandOptions): string[] {
  const folders = [join(userHome, ".local", "bin"), join(userHome, "bin"), join(userHome, ".bin")];
  if (platform !== "win32") return folders;
  return [...folders, join(env.LOCALAPPDATA ?? join(userHome, "AppData", "Local"), "Microsoft", "WindowsApps")];
}

function canonical(folder: string, platform: NodeJS.Platform): string {
  const path = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  return platform === "win32" ? path.toLowerCase() : path;
}

function mayWriteIn(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return !existsSync(folder);
  }
}
