import type { Node } from "@vscode/tree-sitter-wasm";
import { type Entry, unquoted } from "./entry";

const NAMED = ["pair", "keyword_argument", "assignment", "augmented_assignment"];
const LISTS = ["array", "list", "tuple", "set"];
const MAX_DEPTH = 60;

/** Settings written as JavaScript or Python: the literals in it, each under the keys that lead to it. */
export function readProgram(root: Node): Entry[] {
  const entries: Entry[] = [];
  function visit(node: Node, path: string[], isValue: boolean, depth: number): void {
    if (node.type === "comment" || depth > MAX_DEPTH) return;
    const children = node.namedChildren.filter((child) => child !== null);
    if (NAMED.includes(node.type)) {
      const [key, value] = [children[0], children.at(-1)];
      if (key && value) visit(value, [...path, unquoted(key.text)], true, depth + 1);
    } else if (isValue && !LISTS.includes(node.type) && !holdsSettings(node)) {
      entries.push({ path, value: unquoted(node.text) });
    } else {
      const holdsValues = LISTS.includes(node.type) && path.length > 0;
      for (const child of children) visit(child, path, holdsValues, depth + 1);
    }
  }
  visit(root, [], false, 0);
  return entries;
}

const holdsSettings = (node: Node) => node.descendantsOfType([...NAMED, ...LISTS]).length > 0;
