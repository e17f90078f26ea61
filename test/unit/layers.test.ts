import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../support/scratch";

const INBOX = "overseer/inbox";

/** What is wrong, the folder under src that does it, the code, and the reason that the check must give. */
const WRONG = [
  ["an import of a later layer", INBOX, 'import { a } from "../sessions/a";', /may not import sessions/],
  ["a type-only import", INBOX, 'import type { A } from "../host/a";', /may not import host/],
  ["an import for its effects", INBOX, 'import "../host/a";', /may not import host/],
  ["a dynamic import", INBOX, 'const f = () => import("../host/a");', /may not import host/],
  ["an import inside a type", INBOX, 'type A = import("../host/a").A;', /may not import host/],
  ["a named re-export", INBOX, 'export { a } from "../host/a";', /may not import host/],
  ["a whole re-export", INBOX, 'export * from "../host/a";', /may not import host/],
  ["a require", INBOX, "const a = require(`../host/a`);", /may not import host/],
  ["an import assignment", INBOX, 'import a = require("../host/a");', /may not import host/],
  ["a roundabout path", `${INBOX}/deep`, 'import "../../base/../../overseer/api/a";', /may not import api/],
  ["a computed import", INBOX, "const f = (name) => import(name);", /only a constant name/],
  ["a file in an unknown folder", "overseer/misc", "", /misc is not a layer/],
  ["a file in no layer", "overseer", "", /is not a layer/],
  ["a file in an unknown part", "shared", "", /source belongs in/],
  ["an import of an unknown folder", INBOX, 'import "../misc/a";', /misc is not a layer/],
  ["the store in backends", "overseer/backends", 'import "../store/a";', /nothing of the store/],
  ["the store in audit", "overseer/audit", 'import type { A } from "../store/a";', /nothing of the store/],
  ["the store in install", "overseer/install", 'import "../store/a";', /nothing of the store/],
  ["vscode in the product", "overseer/host", 'import type { Uri } from "vscode";', /only src\/extension/],
  ["vscode in the command", "cli", 'import * as vscode from "vscode";', /only src\/extension/],
  ["vscode in a webview", "webview", 'import "vscode";', /only src\/extension/],
  ["the extension in the product", "overseer/host", 'import "../../extension/a";', /never imports the rest/],
  ["a webview in the product", "overseer/host", 'import "../../webview/a";', /never imports the rest/],
  ["the command in the product", "overseer/host", 'import "../../cli/a";', /never imports the rest/],
  ["the toolkit outside the kit", "webview", 'import "@vscode/webview-ui-toolkit/dist/a";', /only src\/webview\/kit/],
  ["a product value in a webview", "webview", 'import { a } from "../overseer/api/a";', /only types/],
  ["a webview import that still loads", "webview", 'import { type A } from "../overseer/api/a";', /only types/],
  ["a file that does not parse", INBOX, "import {", /could not be read/],
] as const;

describe("the layer check", () => {
  let result: ReturnType<typeof check>;
  before(() => {
    result = check(Object.fromEntries(WRONG.map(([, folder, code], index) => [`${folder}/case-${index}.ts`, code])));
  });

  for (const [index, [what, , , reason]] of WRONG.entries()) {
    it(`fails on ${what}`, () => {
      assert.equal(result.status, 1);
      assert.match(result.stderr.split("\n").find((line) => line.includes(`/case-${index}.ts:`)) ?? "", reason);
    });
  }

  it("passes what the layers allow, and text that only looks like an import", () => {
    const { status, stdout, stderr } = check({
      "assets.d.ts": 'declare module "*.md" {}',
      "overseer/inbox/a.ts": 'import "./b"; import "../store/a"; import "zod"; // import "../host/a"',
      "overseer/backends/a.ts": 'import "../base/a"; import "../../../package.json"; const a = `import "vscode"`;',
      "extension/a.ts": 'import "vscode"; import "../overseer/host/a";',
      "cli/a.ts": 'import "../overseer/host/a";',
      "webview/a.tsx": 'import type { A } from "../overseer/api/a"; import "./kit/a"; const a = <p>it\'s</p>;',
      "webview/kit/a.ts": 'import "@vscode/webview-ui-toolkit";',
    });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /7 files read/);
  });

  it("fails when it read no files", () => {
    const { status, stderr } = check({});
    assert.equal(status, 1);
    assert.match(stderr, /no source files/);
  });
});

function check(files: Record<string, string>) {
  const root = scratchFolder("layers");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, "src", path)), { recursive: true });
    writeFileSync(join(root, "src", path), text);
  }
  return spawnSync(process.execPath, [join(__dirname, "../../scripts/check-layers.mjs"), root], { encoding: "utf8" });
}
