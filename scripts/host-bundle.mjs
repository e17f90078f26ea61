import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { librariesApart, plainParser } from "./audit-bundle.mjs";

/** Zod's translations are a quarter of a megabyte that the bundler cannot drop, and it imports English by itself. */
export const englishZod = {
  name: "english-zod",
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

const wasmAsFile = {
  name: "wasm-as-file",
  setup({ onLoad }) {
    // Inlined, it would stay in memory twice more, as source and as a string.
    onLoad({ filter: /\.wasm$/ }, ({ path }) => {
      copyFileSync(path, `dist/node/${basename(path)}`);
      return { contents: `export default require("node:fs").readFileSync(__dirname + "/${basename(path)}");` };
    });
  },
};

/** One character outside ASCII doubles the memory that V8 needs for a source. The bundler leaves them in patterns. */
function escapeToAscii(path) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = readFileSync(path, "utf8");
  writeFileSync(
    path,
    text.replace(/\\\\|\\?([\u0080-\uffff])/g, (whole, character) => (character ? escaped(character) : whole)),
  );
}

/** The host and the hook, each one file that starts from compiled code. What they `import()` still runs on first use. */
export async function buildHost(commonJs) {
  await build({
    ...commonJs,
    entryPoints: {
      host: "src/cli/host-bundle.ts",
      hook: "src/cli/hook.ts",
      "daemon-start": "src/cli/daemon-start.ts",
      "hook-start": "src/cli/hook-start.ts",
    },
    // Or escaping would change the raw text of a tagged template.
    supported: { ...commonJs.supported, "template-literal": false },
    plugins: [englishZod, wasmAsFile, plainParser, librariesApart({ but: "zod" })],
  });
  escapeToAscii("dist/node/host.cjs");
}
