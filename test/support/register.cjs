// Lets Node run the TypeScript sources as they are, with the same loaders as the bundle: `node -r ./register.cjs x.ts`.
const { createHash } = require("node:crypto");
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

process.setSourceMapsEnabled(true);

// Every process that a test starts would compile the same files again. `npm ci` empties this with a new esbuild.
const CACHE = join(__dirname, "..", "..", "node_modules", ".cache", "register");
mkdirSync(CACHE, { recursive: true });

function compile(module, file) {
  const source = readFileSync(file, "utf8");
  const options = {
    loader: file.endsWith("x") ? "tsx" : "ts",
    format: "cjs",
    target: "node20",
    sourcefile: file,
    sourcemap: "inline",
    jsx: "automatic",
    jsxImportSource: "preact",
    // A native import() would load a second copy of each module.
    supported: { "dynamic-import": false },
  };
  const cached = join(CACHE, createHash("sha1").update(JSON.stringify(options)).update(source).digest("hex"));
  if (!existsSync(cached)) {
    writeFileSync(`${cached}.${process.pid}`, require("esbuild").transformSync(source, options).code);
    renameSync(`${cached}.${process.pid}`, cached);
  }
  module._compile(readFileSync(cached, "utf8"), file);
}

require.extensions[".ts"] = compile;
require.extensions[".tsx"] = compile;
require.extensions[".md"] = (module, file) => {
  module.exports = readFileSync(file, "utf8");
};
require.extensions[".wasm"] = (module, file) => {
  // Given bare bytes, esbuild's interop would make a getter for each one.
  module.exports = { __esModule: true, default: readFileSync(file) };
};

// As in the bundle. Secretlint's own profiler grows slower with every scan.
require("@secretlint/profiler").secretLintProfiler.mark = () => {};
