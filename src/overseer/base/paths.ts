import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { OverseerError } from "./errors";
import { path } from "./fields";

/** A shell leaves the tilde of `workspace=~/code` as it is, and so does a text box. */
export const expandHome = (typed: string) => typed.replace(/^~(?=$|[/\\])/, () => homedir());

/** A path as people type or paste one. The host has no folder that a relative one could start from. */
export const absolutePath = path
  .transform((typed) => expandHome(typed.trim().replace(/^(["'])(.*)\1$/, "$2")))
  .refine(isAbsolute, "must be a whole path, such as ~/code/app")
  .transform((whole) => resolve(whole));

export function requireFolder(field: string, folder: string): void {
  if (isFolder(folder)) return;
  throw new OverseerError("invalid", `${field}: there is no folder ${folder}.`);
}

export function isFolder(folder: string): boolean {
  try {
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

/** Where a path leads once its links are followed, even if its last parts do not exist yet. */
export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return dirname(file) === file ? file : join(realPathOf(dirname(file)), basename(file));
  }
}

/** The parts that lead from the folder down to the file, or undefined when it is outside. */
export function partsWithin(folder: string, file: string): string[] | undefined {
  const way = relative(realPathOf(folder), realPathOf(file));
  const parts = way.split(sep).filter(Boolean);
  return parts[0] === ".." || isAbsolute(way) ? undefined : parts;
}
