import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** The package keeps these files beside the bundle. Run from source, they come from their library. */
export function readWasm(name: string): Uint8Array {
  const bundled = join(__dirname, name);
  if (existsSync(bundled)) return readFileSync(bundled);
  return readFileSync(createRequire(__filename).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`));
}
