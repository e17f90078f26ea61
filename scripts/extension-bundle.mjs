import { build } from "esbuild";
import { englishZod } from "./host-bundle.mjs";

/** The editor intercepts each `require`, and the bundler would make one, and copy its exports, for each importing file. */
const requiredOnce = {
  name: "required-once",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(vscode$|node:)/ }, ({ path, kind, namespace, importer }) =>
      kind === "import-statement" && namespace === "file" && !importer.includes("node_modules")
        ? { path, namespace: "once" }
        : { path, external: true },
    );
    onLoad({ filter: /./, namespace: "once" }, ({ path }) => ({ contents: `export * from "${path}";` }));
  },
};

/** A small entry, which runs from compiled code a bundle for activation, and one for the commands. */
export async function buildExtension(commonJs) {
  await Promise.all([
    build({ ...commonJs, entryPoints: { extension: "src/extension/start.ts" }, outdir: "dist", outExtension: {} }),
    build({
      ...commonJs,
      entryPoints: { extension: "src/extension/extension.ts", commands: "src/extension/commands/other-commands.ts" },
      plugins: [englishZod, requiredOnce],
    }),
  ]);
}
