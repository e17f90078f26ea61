// Lets Node run the TypeScript sources as they are, with the same loaders as the bundle: `node -r ./register.cjs x.ts`.
const { readFileSync } = require("node:fs");
const { transformSync } = require("esbuild");

process.setSourceMapsEnabled(true);

function compile(module, file) {
  const { code } = transformSync(readFileSync(file, "utf8"), {
    loader: file.endsWith("x") ? "tsx" : "ts",
    format: "cjs",
    target: "node20",
    sourcefile: file,
    sourcemap: "inline",
    jsx: "automatic",
    jsxImportSource: "preact",
    // A native import() would load a second copy of each module.
    supported: { "dynamic-import": false },
  });
  module._compile(code, file);
}

require.extensions[".ts"] = compile;
require.extensions[".tsx"] = compile;
require.extensions[".md"] = (module, file) => {
  module.exports = readFileSync(file, "utf8");
};
require.extensions[".wasm"] = (module, file) => {
  module.exports = readFileSync(file);
};

// As in the bundle. Secretlint's own profiler grows slower with every scan.
require("@secretlint/profiler").secretLintProfiler.mark = () => {};
