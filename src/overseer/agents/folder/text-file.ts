import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../../base/decode-text";

const LARGEST_BYTES = 1024 * 1024;

/** A text file that a person or an agent saved. Undefined when there is none, and it throws when it cannot be read. */
export function readTextFile(path: string): { text: string; lineEnd: string } | undefined {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) return undefined;
  if (!file.isFile()) throw new Error("it is not a file");
  if (file.size > LARGEST_BYTES) throw new Error("it is over 1 MB");
  const bytes = readFileSync(path);
  return { text: decodeText(bytes), lineEnd: /\r\0?\n/.test(bytes.toString("latin1")) ? "\r\n" : "\n" };
}
