import type { Tree } from "@vscode/tree-sitter-wasm";

// A session is audited against the same baseline after every turn, and most of its files are as they were last time.
const KEPT_CHARACTERS = 1024 * 1024;

/** By grammar and text, the least recently used first. A copy shares its nodes, and outlives its original. */
const trees = new Map<string, Tree>();
let characters = 0;

export function recentTree(key: string): Tree | undefined {
  const tree = trees.get(key);
  if (!tree) return undefined;
  trees.delete(key);
  trees.set(key, tree);
  return tree.copy();
}

export function keepTree(key: string, tree: Tree): void {
  if (trees.has(key)) return;
  trees.set(key, tree.copy());
  characters += key.length;
  for (const [oldKey, old] of trees) {
    if (characters <= KEPT_CHARACTERS) break;
    old.delete();
    trees.delete(oldKey);
    characters -= oldKey.length;
  }
}
