import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildAudit } from "./scripts/audit-bundle.mjs";
import { buildExtension } from "./scripts/extension-bundle.mjs";
import { buildHost, englishZod } from "./scripts/host-bundle.mjs";

process.chdir(import.meta.dirname);

const shared = {
  bundle: true,
  minify: true,
  // Names stay, so that a stack in the log can be read.
  keepNames: true,
  legalComments: "external",
  logLevel: "warning",
  loader: { ".md": "text", ".wasm": "binary", ".ttf": "file" },
};
const alias = {
  "@secretlint/profiler": "./src/overseer/base/no-profiler.ts",
  // Its main file hides its imports from the bundler.
  "jsonc-parser": "jsonc-parser/lib/esm/main.js",
};
const node = { ...shared, platform: "node", target: "node20", alias };
// CommonJS starts sooner. Names are kept by not shortening them, which costs nothing at run time.
const commonJs = {
  ...node,
  outdir: "dist/node",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  minify: false,
  minifyWhitespace: true,
  minifySyntax: true,
  keepNames: false,
  supported: { "dynamic-import": false },
};

// Bundled CommonJS packages expect these, and an ES module has none of them.
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url), __dirname = import.meta.dirname, __filename = import.meta.filename;`;

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/node", { recursive: true });

await Promise.all([
  buildExtension(commonJs),
  // Split, so that a command or a thread parses only what it uses.
  build({
    ...node,
    entryPoints: {
      cli: "src/cli/main.ts",
      uninstall: "src/cli/uninstall.ts",
      worker: "src/overseer/host/worker.ts",
      screens: "src/overseer/terminals/screen/worker.ts",
    },
    outdir: "dist/node",
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    plugins: [englishZod],
    banner: { js: COMMONJS_GLOBALS },
  }),
  buildAudit(commonJs),
  buildHost(commonJs),
  build({
    ...shared,
    entryPoints: {
      webview: "src/webview/main.tsx",
      "first-inbox": "src/webview/first/inbox.tsx",
      "first-board": "src/webview/first/board.tsx",
    },
    // Naming costs a call for each function that a render makes, and a page writes to no log.
    keepNames: false,
    outdir: "dist/webview",
    format: "iife",
    target: "es2022",
  }),
]);

const CLI = `#!/usr/bin/env node
const [, , verb, more] = process.argv;
if (verb === "hook") require("./node/hook-start.cjs");
else if (verb === "audit") require("./node/audit-start.cjs");
else if (verb === "daemon" && more === undefined) require("./node/daemon-start.cjs");
else import("./node/cli.mjs");
`;
writeFileSync("dist/cli.js", CLI, { mode: 0o755 });
