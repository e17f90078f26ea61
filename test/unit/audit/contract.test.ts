import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isApiBan } from "../../../src/overseer/audit/contract";
import { parseContract } from "../../../src/overseer/audit/contract-file";
import { globMatcher, nameMatcher } from "../../../src/overseer/audit/globs";

const read = (text: string | Buffer) => parseContract(Buffer.from(text), "contract.yaml");

describe("a contract file", () => {
  const clean = 'allowedFiles:\n  - "*.md"\n  - src/café/*\nverify:\n  - "true"\ntimeout: 120\n';
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");
  const forms: Record<string, string | Buffer> = {
    "YAML with CRLF and a byte-order mark": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    "a fence, and one tab among spaces": `\`\`\`yaml\n${clean.replace("  - src", "\t- src")}\`\`\`\n`,
    "UTF-16": utf16,
    "big-endian UTF-16 with no mark": Buffer.from(utf16.subarray(2)).swap16(),
    "Latin-1": Buffer.from(clean, "latin1"),
    "tabs, bare globs and other spellings":
      "Allowed-Files:\n\t- *.md # notes\n\t- src/café/*\nverify_cmd: true\ntimeout: 2m",
    "globs between commas": "allowed: *.md, src/café/*\nverify: true\ntimeout: 2 minutes",
    "JSON with comments":
      '// Mine\n{\n\t"allowedFiles": ["*.md", "src/café/*",], /* a */\n\t"verify": "true", "timeout":120,\n}',
  };
  for (const [name, text] of Object.entries(forms)) {
    it(`reads ${name}`, () => {
      const { allowedFiles, verify, timeoutSeconds } = read(text);
      assert.deepEqual([allowedFiles, verify, timeoutSeconds], [["*.md", "src/café/*"], ["true"], 120]);
    });
  }

  const faults: [string, RegExp][] = [
    ["", /line 1: expected keys/],
    ["worker: a\nalowed: x", /line 2: there is no key "alowed"/],
    ["allowed: a\nallowedFiles: b", /line 2: allowedFiles is given a second time/],
    ["waivers:\n  - boundary\n  - rule: nothing", /line 3: there is no rule "nothing"/],
    ["waivers: verify-failed", /cannot be waived/],
    ["waivers:\n  - rule: boundary\n    files:", /line 3: this waiver lists no file/],
    ["\ntimeout: soon", /line 2: "soon" is not a time limit/],
    ["allowed: “src/*”", /straight quotes/],
    ['{\n"allowed": ["src\\tools"]}', /line 2: a backslash/],
    ['{\n"worker": "a"\n"domain": "b"}', /line [23]: /],
  ];
  for (const [text, cause] of faults)
    it(`refuses ${JSON.stringify(text)}`, () => assert.throws(() => read(text), cause));

  it("takes a criterion with a colon for text", () => {
    assert.deepEqual(read("acceptance:\n  - 404: no body\n  - b").acceptance, ["404: no body", "b"]);
  });

  it("reads the example", () => {
    const contract = read(readFileSync(join(__dirname, "../../../docs/example-contract.yaml")));
    assert.deepEqual(contract.verify, ["npm run build", "npm run lint", "npm test"]);
    assert.deepEqual(contract.testCommands, ["npm test"]);
    assert.deepEqual(contract.waivers?.[0]?.files, ["src/auth/generated/*"]);
  });

  it("knows a ban on API breakage from other bans", () => {
    const bans = ["API breakage", "api-breakage", "apiBreakage", "breaking changes", "leaked API keys", "src/api/*"];
    assert.deepEqual(bans.filter(isApiBan), bans.slice(0, 4));
  });
});

describe("a contract's globs", () => {
  const table: [glob: string, path: string, matches: boolean][] = [
    ["auth.py", "auth.py", true],
    ["auth.py", "other/auth.py", false],
    ["src/*", "src/a/b/.c\nd", true],
    ["src/*", "lib/src/a", false],
    ["*.md", "docs/a.md", true],
    ["src/**/*.ts", "src/a.ts", true],
    ["**/a.ts", "ba.ts", false],
    ["./src/", "src/a", true],
    ["src\\a\\*", "src/a/b", true],
    ["app/[[]id]/*", "app/[id]/page.tsx", true],
    ["app/[[]id].ts", "app/i.ts", false],
    ["a[*].ts", "ab.ts", false],
    ["v[0-9]?", "v1😀", true],
    ["v[!0-9]", "v1", false],
    ["(a)+{b,c}*", "(a)+{b,c}", true],
    ["caf\u00e9/*", "cafe\u0301/a", true],
    [`${"*a".repeat(30)}b`, "a".repeat(200), false],
  ];
  for (const [glob, path, matches] of table) {
    it(`${glob} ${matches ? "covers" : "leaves out"} ${JSON.stringify(path.slice(0, 20))}`, () =>
      assert.equal(globMatcher([glob])(path), matches));
  }

  it("name a file only without a wildcard", () => {
    const paths = ["package.json", "[a]/go.mod", "web/package.json"];
    assert.deepEqual(paths.filter(nameMatcher(["./package.json", "[[]a]/go.mod", "web/*"])), paths.slice(0, 2));
  });
});
