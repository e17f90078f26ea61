import { mkdir, realpath } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { codeOf } from "../base/errors";

/** What a process may touch. It can read and write everything else, as its user can. */
export interface Sandbox {
  /** The person's protected paths. Each must exist. */
  protect: string[];
  /** Overseer's own, which are passed over if they do not exist. */
  readOnly: string[];
  /** Folders that look empty. */
  hidden: string[];
  /** Folders inside the others that it may write all the same. */
  writable: string[];
}

export interface Rule {
  /** With no links in it. */
  path: string;
  access: "write" | "read" | "none";
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Outermost first, so that each rule overrides those before it. Of two for one path, the stricter is later. */
export async function rulesOf({ protect, readOnly, hidden, writable }: Sandbox): Promise<Rule[]> {
  // A folder that was made later would be neither hidden nor writable.
  await Promise.all([...hidden, ...writable].map((folder) => mkdir(folder, { recursive: true, mode: 0o700 })));
  const [open, ours, theirs, unseen] = await Promise.all([
    Promise.all(writable.map((path) => realpath(path))),
    Promise.all(readOnly.map((path) => realpath(path).catch(() => []))),
    Promise.all(protect.map(realProtectedPath)),
    Promise.all(hidden.map((path) => realpath(path))),
  ]);
  // Protecting a path must not bring it back into sight.
  const isInSight = (path: string) =>
    !unseen.some(
      (folder) => isWithin(path, folder) && !open.some((own) => isWithin(own, folder) && isWithin(path, own)),
    );
  const rules = (access: Rule["access"], paths: string[]) => [...new Set(paths)].map((path) => ({ path, access }));
  return [
    ...rules("write", open),
    ...rules("read", [...ours.flat(), ...theirs].filter(isInSight)),
    ...rules("none", unseen),
  ].sort((one, other) => one.path.length - other.path.length);
}

export async function realProtectedPath(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const fault = codeOf(error) === "ENOENT" ? "does not exist" : `cannot be reached (${codeOf(error)})`;
    throw new Error(`${path} ${fault}. Create it, or take it out of protect.`);
  }
}

/** The writable folders above a restricted path. Renaming one would take that path away and free its name. */
export function foldersToPin(rules: Rule[]): string[] {
  const above = rules.filter(({ access }) => access !== "write").flatMap(({ path }) => ancestorsOf(path));
  const isWritable = (folder: string) =>
    (rules.findLast(({ path }) => isWithin(folder, path))?.access ?? "write") === "write";
  return [...new Set(above)].filter(isWritable);
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return dirname(parent) === parent ? [] : [parent, ...ancestorsOf(parent)];
}
