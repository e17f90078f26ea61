const SNIFFED_BYTES = 512;
// Node's decoder takes windows-1252 for Latin-1 in some versions, so the 32 characters that differ are listed.
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

/** A text file as people save it: UTF-8, UTF-16 or Windows-1252, with or without a mark. Every line ends in `\n`. */
export function decodeText(bytes: Uint8Array): string {
  return decodeCharacters(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
    .replace(/^\ufeff+/, "")
    .replace(/\r*\n|\r/g, "\n");
}

function decodeCharacters(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (order) {
    const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
    return (order === "big" ? pairs.swap16() : pairs).toString("utf16le").toWellFormed();
  }
  // Line by line, since one file may have been added to by two programs.
  return bytes.toString("latin1").replace(/[^\r\n]+/g, decodeLine);
}

function decodeLine(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, "latin1");
  const utf8 = bytes.toString("utf8");
  if (Buffer.from(utf8).equals(bytes)) return utf8;
  return latin1.replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
}

/** With no mark, UTF-16 shows in the zero that is half of each ASCII character. */
function utf16Order(bytes: Buffer): "little" | "big" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "little";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "big";
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const zerosAt = (parity: number) => start.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) * 16 < start.length || Math.min(even, odd) * 4 >= Math.max(even, odd)) return undefined;
  return odd > even ? "little" : "big";
}
