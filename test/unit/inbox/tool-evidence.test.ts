import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { evidenceOfTool } from "../../../src/overseer/inbox/tool-evidence";

const command = (text: string) => ({ type: "command", text });
const details = (text: string) => ({ type: "details", text });
const diff = (path: string | null, text: string, isWhole = false) => ({ type: "diff", path, text, isWhole });

const PATCH = "*** Begin Patch\n*** Update File: a.js\n-one\n+two\n*** End Patch";
const lines = Array.from({ length: 9000 }, (_, index) => `line ${index}`);

describe("what a request for permission shows", () => {
  const cases: [string, unknown, object, object[]][] = [
    ["a command, and every other field", { command: "make", timeout: 5 }, {}, [command("make"), details("timeout: 5")]],
    ["a command in words", { command: ["sh", "-c", "echo 'a b'"] }, {}, [command(`sh -c 'echo '\\''a b'\\'''`)]],
    ["a command that only the protocol names", undefined, { command: "ls" }, [command("ls")]],
    [
      "input that has no fields",
      [{ text: "as root" }],
      { command: "ls" },
      [command("ls"), details('input: [{"text":"as root"}]')],
    ],
    [
      "a replacement",
      { file_path: "a.js", old_string: "one\nsame", new_string: "two\nsame", replace_all: true },
      {},
      [diff("a.js", "-one\n+two\n same"), details("replace_all: true")],
    ],
    ["a whole file", { file_path: "a.js", content: "one\n" }, {}, [diff("a.js", "+one", true)]],
    ["Codex's patch", { command: PATCH }, {}, [diff(null, PATCH)]],
    [
      "a diff that the CLI made",
      { filePath: "a.js", fileDiff: "Index: a.js\n====\n--- a.js\n+++ a.js\n@@ -1 +1 @@\n-a\n+b", newContent: "b" },
      {},
      [diff("a.js", "@@ -1 +1 @@\n-a\n+b")],
    ],
    [
      "a change in the middle of a long file",
      [{ type: "diff" }],
      { edits: [{ path: "a.txt", before: lines.join("\n"), after: lines.with(4500, "new").join("\n") }] },
      [diff("a.txt", " line 4497\n line 4498\n line 4499\n-line 4500\n+new\n line 4501\n line 4502\n line 4503")],
    ],
    ["nothing but its body for any other tool", { url: "https://example.com" }, {}, []],
  ];
  for (const [name, input, known, expected] of cases)
    it(`shows ${name}`, async () => assert.deepEqual(await evidenceOfTool(input, known), expected));

  it("scrubs a key of several lines from a diff", async () => {
    const key = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" });
    const shown = JSON.stringify(await evidenceOfTool({ file_path: "key.pem", content: key }));
    assert.ok(shown.includes("[secret removed]") && !shown.includes(String(key).split("\n")[2]), shown);
  });
});
