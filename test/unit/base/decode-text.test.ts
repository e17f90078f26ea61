import assert from "node:assert/strict";
import { decodeText } from "../../../src/overseer/base/decode-text";

const TEXT = "# Café\n\n- “Never” pay €5\n";
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const WINDOWS = Buffer.from("# Caf\xe9\r\n\r\n- \x93Never\x94 pay \x805\r\n", "latin1");

describe("decoding a text file", () => {
  for (const [form, bytes] of Object.entries({
    "UTF-8": Buffer.from(TEXT),
    "UTF-8 with a mark and CRLF": Buffer.from(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`),
    "carriage returns alone": Buffer.from(TEXT.replaceAll("\n", "\r")),
    "UTF-16 with a mark": utf16(`\ufeff${TEXT}`),
    "UTF-16 with no mark": utf16(TEXT),
    "big-endian UTF-16": utf16(`\ufeff${TEXT}`).swap16(),
    "big-endian UTF-16 with no mark": utf16(TEXT).swap16(),
    "Windows-1252": WINDOWS,
    "UTF-8 that was added to in Windows-1252": Buffer.concat([Buffer.from("# Café"), WINDOWS.subarray(6)]),
  })) {
    it(`reads ${form}`, () => assert.equal(decodeText(bytes), TEXT));
  }

  it("reads an empty file, and scripts that are not Latin", () => {
    assert.equal(decodeText(new Uint8Array()), "");
    assert.equal(decodeText(utf16("\ufeff规则 🙂")), "规则 🙂");
    assert.equal(decodeText(Buffer.from("规则 🙂")), "规则 🙂");
  });
});
