import { hash, randomBytes, randomInt } from "node:crypto";

// No look-alike characters: people read these ids and type them.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

export function newId(prefix: string): string {
  return `${prefix}-${Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("")}`;
}

/** The prefix lets the scrubber recognise our own credentials in captured text. */
export function newSecret(): string {
  return `ovsr_${randomBytes(24).toString("hex")}`;
}

export function digest(text: string): string {
  return hash("sha256", text);
}
