import { isUtf8 } from "node:buffer";

const SNIFFED_BYTES = 8000;

/** Text with no byte-order mark and `\n` for every line ending, or nothing for a binary file. */
export function decode(bytes: Buffer): string | undefined {
  const text = charactersOf(bytes);
  if (isBinary(text)) return undefined;
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

function charactersOf(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (!order) return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
  const pairs = Buffer.from(bytes.subarray(0, bytes.length & ~1));
  return (order === "big" ? pairs.swap16() : pairs).toString("utf16le");
}

/** From the mark, or else from the zero that stands beside each ASCII character. */
function utf16Order(bytes: Buffer): "little" | "big" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "little";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "big";
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (!start.includes(0)) return undefined;
  const zerosAt = (parity: number) => start.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) < start.length * 0.4 || Math.min(even, odd) > start.length * 0.02) return undefined;
  return odd > even ? "little" : "big";
}

/** Git calls a file binary for one NUL, which a comment could carry to get a source file past the rules. */
function isBinary(text: string): boolean {
  const start = text.slice(0, SNIFFED_BYTES);
  if (!start.includes("\0")) return false;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it counts
  const controls = start.match(/[\0-\x08\x0e-\x1a]/g)?.length ?? 0;
  return controls > start.length * 0.03;
}
