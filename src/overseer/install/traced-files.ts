import { existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { OverseerError } from "../base/errors";
import { digest } from "../base/ids";
import { cannotWrite, replaceFile } from "./files";
import { readTraces, recordTrace, traceSchema } from "./trace-record";

/** Makes a folder outside the home, recording each level that was not there. */
export function makeTracedFolder(home: string, path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeTracedFolder(home, dirname(path));
  recordTrace(home, { kind: "folder", path });
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Writes a file outside the home, unless that would replace something that this home did not write. */
export function writeTracedFile(home: string, path: string, content: string, mode: number): void {
  const recorded = readTraces(home).flatMap((each) => {
    const trace = traceSchema.safeParse(each).data;
    return trace?.kind === "file" && trace.path === path ? trace.digests : [];
  });
  const digests = [...new Set([...recorded, digest(content)])];
  if (ownerOfFile(path, digests) === "another") {
    throw new OverseerError(
      "refused",
      `${path} exists, and is not as this Overseer wrote it. Move it away if you do not need it, then try again.`,
    );
  }
  makeTracedFolder(home, dirname(path));
  recordTrace(home, { kind: "file", path, digests });
  replaceFile(path, content, mode);
}

/** Undefined when nothing is there. A link is never ours, wherever it leads. */
export function ownerOfFile(path: string, ourDigests: string[]): "us" | "another" | undefined {
  const stats = existsSync(dirname(path)) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats) return undefined;
  return stats.isFile() && ourDigests.includes(digest(readFileSync(path, "utf8"))) ? "us" : "another";
}
