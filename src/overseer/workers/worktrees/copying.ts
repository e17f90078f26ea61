import { existsSync } from "node:fs";
import { cp, lstat, mkdir, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { fromBytes, runGit, tryGit } from "../../audit/git/run";
import { decodeText } from "../../base/decode-text";
import { OverseerError } from "../../base/errors";

export const MOST_FILES = 5000;
export const MOST_MEGABYTES = 100;
const INCLUDE_FILE = ".worktreeinclude";
export const NOT_COPIED = [".git", ".overseer", "node_modules", ".venv", "__pycache__"];

function tally(tooMuch: (limit: string) => string) {
  let [files, bytes] = [0, 0];
  return (size: number) => {
    [files, bytes] = [files + 1, bytes + size];
    if (files <= MOST_FILES && bytes <= MOST_MEGABYTES * 1024 * 1024) return;
    throw new OverseerError("refused", tooMuch(`${MOST_FILES} files or ${MOST_MEGABYTES} MB`));
  };
}

/** The files and links of a folder outside git. Throws if it is too large to copy. */
export async function filesToCopy(source: string): Promise<string[]> {
  const count = tally((limit) => `${source} has no git commit, and at over ${limit} is too large to copy. Commit it.`);
  const [folders, files]: [string[], string[]] = [[""], []];
  for (const folder of folders)
    for (const name of await readdir(join(source, folder))) {
      if (NOT_COPIED.includes(name)) continue;
      const entry = await lstat(join(source, folder, name));
      count(entry.size);
      if (entry.isDirectory()) folders.push(join(folder, name));
      else if (entry.isFile() || entry.isSymbolicLink()) files.push(join(folder, name));
    }
  return files;
}

export async function copyFolder(source: string, folder: string): Promise<void> {
  const files = await filesToCopy(source);
  await mkdir(folder, { mode: 0o700 });
  for (const file of files) await cp(join(source, file), join(folder, file), { verbatimSymlinks: true });
}

/** Copies what the patterns and the repository's own list name, if git ignores it, so that it is never committed. */
export async function copyIgnored(source: string, folder: string, chosen: string[]): Promise<void> {
  const listed = existsSync(join(source, INCLUDE_FILE)) ? decodeText(await readFile(join(source, INCLUDE_FILE))) : "";
  const patterns = [...listed.split("\n"), ...chosen]
    .map((line) => line.trim().replace(/^\.\//, "/"))
    .filter((line) => line && !line.startsWith("#"));
  if (patterns.length === 0) return;
  const excludes = [...patterns, "!**/node_modules/**"].map((pattern) => `--exclude=${pattern}`);
  const named = await runGit({ folder: source }, ["ls-files", "-z", "--others", "--ignored", ...excludes]);
  const { output } = await tryGit({ folder }, ["check-ignore", "-z", "--stdin"], named);
  const count = tally((limit) => `The ignored files to copy come to over ${limit}. Have the set-up command make them.`);
  for (const file of fromBytes(output).split("\0").filter(Boolean)) {
    // A link is copied as what it leads to, which the worker then cannot change.
    const entry = await stat(join(source, file)).catch(() => undefined);
    if (!entry?.isFile()) continue;
    count(entry.size);
    await cp(join(source, file), join(folder, file), { dereference: true });
  }
}
