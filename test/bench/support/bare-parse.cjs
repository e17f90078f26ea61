// The least that an audit on syntax trees does: it asks git once what changed, and parses one version of each file.
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Language, Parser } = require("@vscode/tree-sitter-wasm");

const root = process.argv[2];
const status = execFileSync("git", ["-C", root, "--no-optional-locks", "status", "--porcelain"], { encoding: "utf8" });
// As the audit does, since it is quicker.
require("node:v8").setFlagsFromString("--liftoff-only");

Parser.init().then(async () => {
  const grammar = readFileSync(require.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm"));
  const parser = new Parser().setLanguage(await Language.load(grammar));
  for (const line of status.trimEnd().split("\n")) parser.parse(readFileSync(join(root, line.slice(3)), "utf8"));
});
