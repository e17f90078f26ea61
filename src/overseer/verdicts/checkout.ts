import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathWithin } from "../audit/git/repository";

/** Through every link, even for a file that has been deleted. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The root of the working tree that holds a folder. It starts no process, since every new session is asked. */
export function checkoutOf(folder: string): string | undefined {
  for (let at = realPath(resolve(folder)); ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (dirname(at) === at) return undefined;
  }
}

export const holds = (folder: string, path: string) => pathWithin(folder, path) !== undefined;
