import { constants } from "node:fs";
import { copyFile, mkdir, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import { codeOf, messageOf, OverseerError } from "../../base/errors";
import { partsWithin } from "../../base/paths";
import { localDate } from "../../base/times";

export const LARGEST_MB = 100;

async function requireAttachable(file: string): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  const fault = !found
    ? "does not exist"
    : !found.isFile()
      ? "is not a file"
      : found.size > LARGEST_MB * 2 ** 20 && `is over ${LARGEST_MB} MB`;
  if (fault) throw new OverseerError("invalid", `files: ${file} ${fault}.`);
}

async function copyInto(folder: string, file: string): Promise<string> {
  // A prompt lists the paths, one to a line.
  const { name, ext } = parse(file.replace(/\p{Cc}/gu, " "));
  for (let number = 1; ; number++) {
    const copy = join(folder, `${name}${number > 1 ? ` ${number}` : ""}${ext}`);
    try {
      await copyFile(file, copy, constants.COPYFILE_EXCL);
      return copy;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw new OverseerError("refused", `files: ${messageOf(error)}`);
    }
  }
}

/** Copies what the person attached into the agent's folder, and never over an earlier file. */
export async function receiveFiles(ownFolder: string, files: string[], now: number): Promise<string[]> {
  if (files.length === 0) return [];
  await Promise.all(files.map(requireAttachable));
  const folder = join(ownFolder, "files", "received", localDate(now));
  if (!partsWithin(ownFolder, folder))
    throw new OverseerError("refused", `files: ${folder} leads out of the agent's folder. Remove that link.`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const copies: string[] = [];
  for (const file of files) copies.push(await copyInto(folder, file));
  return copies;
}
