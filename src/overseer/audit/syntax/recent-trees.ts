import type { Tree } from "@vscode/tree-sitter-wasm";

// A session is audited against the same baseline after every turn, and most of its files are as they were last time.
const KEPT_CHARACTERS = 1024 * 1024;
/** The baseline's and the latest two. Older ones do not come back, and a tree takes some 40 times its text. */
const KEPT_VERSIONS = 3;

/** By path. The least recently used file, and version of it, comes first. A copy shares its nodes, and outlives its original. */
const files = new Map<string, { text: string; tree: Tree }[]>();
let characters = 0;

export function recentTree(path: string, text: string): Tree | undefined {
  const versions = files.get(path) ?? [];
  const found = versions.find((version) => version.text === text);
  if (!found) return undefined;
  files.delete(path);
  files.set(path, [...versions.filter((version) => version !== found), found]);
  return found.tree.copy();
}

export function keepTree(path: string, text: string, tree: Tree): void {
  const versions = [...(files.get(path) ?? []), { text, tree: tree.copy() }];
  characters += text.length;
  forget(versions.splice(0, Math.max(0, versions.length - KEPT_VERSIONS)));
  files.delete(path);
  files.set(path, versions);
  for (const [oldPath, old] of files) {
    if (characters <= KEPT_CHARACTERS) break;
    forget(old);
    files.delete(oldPath);
  }
}

function forget(versions: { text: string; tree: Tree }[]): void {
  for (const { text, tree } of versions) {
    tree.delete();
    characters -= text.length;
  }
}
