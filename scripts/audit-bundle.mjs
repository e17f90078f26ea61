import { copyFileSync, readFileSync } from "node:fs";
import { build } from "esbuild";

/** Most audits use none of these, so each is a file of its own that is read on first use. */
const LIBRARIES = ["zod", "yaml", "@secretlint/core", "@secretlint/secretlint-rule-preset-recommend"];
const GRAMMARS = ["typescript", "tsx", "javascript", "python", "go", "rust", "java"];
const PARSER = "node_modules/@vscode/tree-sitter-wasm/wasm";

const fileOf = (library) => `audit-${library.replace(/^@/, "").replace(/\/(secretlint-)?/, "-")}`;

/** The host and the hook share these files, all but Zod's. */
export const librariesApart = ({ but } = {}) => ({
  name: "libraries-apart",
  setup({ onResolve }) {
    const apart = LIBRARIES.filter((library) => library !== but);
    onResolve({ filter: new RegExp(`^(${apart.join("|")})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}.cjs`,
      external: true,
    }));
  },
});

export const plainParser = {
  name: "plain-parser",
  setup({ onLoad }) {
    // The parser makes its own `require` with an import(), which a script run from compiled code cannot use.
    onLoad({ filter: /[\\/]tree-sitter\.js$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      const ownRequire = /const \{ createRequire \} = await import\("module"\);\s*var require = [^;]*;/;
      if (!ownRequire.test(source)) throw new Error("tree-sitter has changed. Update scripts/audit-bundle.mjs.");
      return { contents: source.replace(ownRequire, "") };
    });
  },
};

/** What `overseer audit` and a host's audits run from, and the grammars. */
export async function buildAudit(common) {
  await Promise.all([
    build({
      ...common,
      entryPoints: {
        audit: "src/cli/audit.ts",
        "audit-start": "src/cli/audit-start.ts",
        "audit-process": "src/overseer/verdicts/audit-process.ts",
      },
      plugins: [librariesApart(), plainParser],
    }),
    build({ ...common, entryPoints: Object.fromEntries(LIBRARIES.map((library) => [fileOf(library), library])) }),
  ]);
  for (const name of ["tree-sitter.wasm", ...GRAMMARS.map((grammar) => `tree-sitter-${grammar}.wasm`)]) {
    copyFileSync(`${PARSER}/${name}`, `dist/node/${name}`);
  }
}
