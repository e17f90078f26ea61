import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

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

/** It brings the secret scanner, and a hook needs it only when no host answers. */
const spoolApart = {
  name: "spool-apart",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/hook-spool$/ }, () => ({ path: "./hook-spool.cjs", external: true }));
  },
};

/** The host and the hook, each one file that starts from compiled code. What they `import()` still runs on first use. */
export function buildHost(commonJs, plugins) {
  return build({
    ...commonJs,
    entryPoints: {
      host: "src/cli/host-bundle.ts",
      hook: "src/cli/hook.ts",
      "hook-spool": "src/cli/hook-spool.ts",
      "daemon-start": "src/cli/daemon-start.ts",
      "hook-start": "src/cli/hook-start.ts",
    },
    plugins: [englishZod, wasmAsFile, spoolApart, ...plugins],
  });
}
