import { digest } from "../base/ids";

const CHECKSUM_LENGTH = 16;

/** One line, with no newline: a checksum, a space, and the value as JSON. */
export function seal(value: object): string {
  const json = JSON.stringify(value);
  return `${checksumOf(json)} ${json}`;
}

/** The value that was sealed, or undefined when the line is damaged. */
export function unseal(line: string): unknown {
  const json = line.slice(CHECKSUM_LENGTH + 1);
  return json !== "" && line.startsWith(`${checksumOf(json)} `) ? JSON.parse(json) : undefined;
}

function checksumOf(json: string): string {
  return digest(json).slice(0, CHECKSUM_LENGTH);
}
