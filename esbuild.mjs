import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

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
const node = { ...shared, platform: "node", target: "node20" };
const alias = { "@secretlint/profiler": "./src/overseer/base/no-profiler.ts" };

// Bundled CommonJS packages expect these, and an ES module has none of them.
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url), __dirname = import.meta.dirname, __filename = import.meta.filename;`;

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

await Promise.all([
  build({ ...node, entryPoints: ["src/extension/extension.ts"], outdir: "dist", format: "cjs", external: ["vscode"] }),
  // Split, so that a hook or a starting host parses only what it uses.
  build({
    ...node,
    entryPoints: { cli: "src/cli/main.ts", uninstall: "src/cli/uninstall.ts", worker: "src/overseer/host/worker.ts" },
    outdir: "dist/node",
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    banner: { js: COMMONJS_GLOBALS },
    alias,
  }),
  // CommonJS, which starts sooner and can be run from compiled code. Naming functions at run time would slow it.
  build({
    ...node,
    entryPoints: ["src/cli/audit.ts", "src/cli/audit-start.ts"],
    outdir: "dist/node",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    minify: false,
    minifyWhitespace: true,
    minifySyntax: true,
    keepNames: false,
    supported: { "dynamic-import": false },
    alias,
  }),
  build({
    ...shared,
    entryPoints: { webview: "src/webview/main.tsx" },
    outdir: "dist/webview",
    format: "iife",
    target: "es2022",
  }),
]);

// Files of their own, so that an audit loads only the grammars that its change needs.
for (const grammar of ["", "-typescript", "-tsx", "-javascript", "-python", "-go", "-rust", "-java"]) {
  const name = `tree-sitter${grammar}.wasm`;
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/node/${name}`);
}

const CLI = `#!/usr/bin/env node
if (process.argv[2] === "audit") require("./node/audit-start.cjs");
else import("./node/cli.mjs");
`;
writeFileSync("dist/cli.js", CLI, { mode: 0o755 });
