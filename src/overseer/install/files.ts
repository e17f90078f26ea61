import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf, OverseerError } from "../base/errors";
import { newId } from "../base/ids";

/** A reader sees the old file or the new one, whole. A file that is right already is not touched. */
export function replaceFile(path: string, content: string, mode: number): void {
  try {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found?.isFile() && readFileSync(path, "utf8") === content) {
      // A restored backup may have lost the mode.
      if ((found.mode & 0o7777) !== mode) chmodSync(path, mode);
      return;
    }
    const draft = join(dirname(path), `.${basename(path)}.${newId("draft")}`);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, content, { mode, flush: true });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

export function cannotWrite(path: string, cause: unknown): OverseerError {
  const advice = "Check the folder's permissions and that the disk has room.";
  return new OverseerError("storage", `Could not write ${path} (${messageOf(cause)}). ${advice}`, { cause });
}

/** Undefined when there is no such file. Throws when it cannot be read or parsed. */
export function readJsonFile(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}
