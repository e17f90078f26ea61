import { build } from "esbuild";
import { englishZod } from "./host-bundle.mjs";

/** The bundler would copy the editor's whole API for each file that imports it. */
const vscodeOnce = {
  name: "vscode-once",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === "once" ? { path, external: true } : { path, namespace: "once" },
    );
    onLoad({ filter: /./, namespace: "once" }, () => ({ contents: 'export * from "vscode";' }));
  },
};

/** A small entry, which runs from compiled code a bundle for activation, and one for the commands. */
export async function buildExtension(commonJs) {
  await Promise.all([
    build({ ...commonJs, entryPoints: { extension: "src/extension/start.ts" }, outdir: "dist", outExtension: {} }),
    build({
      ...commonJs,
      entryPoints: { extension: "src/extension/extension.ts", commands: "src/extension/commands/other-commands.ts" },
      plugins: [englishZod, vscodeOnce],
    }),
  ]);
}
