import { delimiter, dirname, join } from "node:path";
import which from "which";
import { type Backend, BackendFailure } from "./backend";
import { programFolders } from "./program-folders";

export interface FoundProgram {
  file: string;
  /** The environment to run it in. Its PATH is wider if the program was found off it. */
  env: NodeJS.ProcessEnv;
}

/** Where `installAdapter` puts a pinned package. */
export function adapterFolder(home: string, pinnedPackage: string): string {
  return join(home, "adapters", pinnedPackage.replace(/^@.*\//, "").replace("@", "-"));
}

/** The path of a backend's program. Fails with what to install. */
export async function findCommand(backend: Backend, env: NodeJS.ProcessEnv): Promise<string> {
  return (await findBackend(backend, env)).file;
}

export async function findBackend(backend: Backend, hostEnv: NodeJS.ProcessEnv): Promise<FoundProgram> {
  const env = { ...hostEnv, ...backend.env };
  const { command, pinnedPackage, label, installAdvice } = backend;
  const home = hostEnv.OVERSEER_HOME;
  const ourCopy =
    home &&
    pinnedPackage &&
    (await lookIn([join(adapterFolder(home, pinnedPackage), "node_modules", ".bin")], command));
  const found = ourCopy ? { file: ourCopy, env } : await findProgram(command, env);
  if (found) return found;
  throw new BackendFailure(
    "missing",
    `The ${label} backend needs the program "${command}", which was not found. ${installAdvice}`,
  );
}

/** Looks on PATH, then where programs are usually installed. */
export async function findProgram(command: string, env: NodeJS.ProcessEnv): Promise<FoundProgram | undefined> {
  const onPath = await lookIn(pathOf(env), command);
  if (onPath) return { file: onPath, env };
  const folders = await programFolders(env);
  const file = await lookIn(folders, command);
  // Its own folder goes first: under a version manager, that holds the Node that it was installed for.
  return file ? { file, env: withPath(env, [dirname(file), ...pathOf(env), ...folders]) } : undefined;
}

export function pathOf(env: NodeJS.ProcessEnv): string[] {
  return (env[pathName(env)] ?? "").split(delimiter).filter(Boolean);
}

export function withPath(env: NodeJS.ProcessEnv, folders: string[]): NodeJS.ProcessEnv {
  return { ...env, [pathName(env)]: [...new Set(folders)].join(delimiter) };
}

/** Windows spells it "Path". */
function pathName(env: NodeJS.ProcessEnv): string {
  return Object.keys(env).findLast((name) => name.toUpperCase() === "PATH") ?? "PATH";
}

export async function lookIn(folders: string[], command: string): Promise<string | null> {
  // Given no folders, `which` would use this process's own PATH.
  if (folders.length === 0 && !/[\\/]/.test(command)) return null;
  return which(command, { path: folders.join(delimiter), nothrow: true });
}
