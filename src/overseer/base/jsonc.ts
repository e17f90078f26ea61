import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

const LONE_BACKSLASH = "a backslash that should be doubled";

/** JSON as people write it: comments and trailing commas are allowed. A `fault` completes "line 3 has …". */
export function readJsonc(text: string): { tree: Node } | { fault: string; offset: number } {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) return { fault: error ? faultOf(error) : "no value", offset: error?.offset ?? 0 };
  // "C:\tools\bin" is good JSON, with a tab and a backspace in it.
  const windowsPath = /(?<!\\)"[a-z]:\\[bfnrt]/i.exec(text);
  if (windowsPath) return { fault: LONE_BACKSLASH, offset: windowsPath.index };
  const repeated = repeatedKey(tree);
  return repeated ? { fault: "a key for the second time", offset: repeated.offset } : { tree };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function faultOf({ error }: ParseError): string {
  const name = printParseErrorCode(error);
  if (name === "InvalidEscapeCharacter" || name === "InvalidUnicode") return LONE_BACKSLASH;
  if (name === "InvalidSymbol") return 'text outside straight double quotes (")';
  return `a fault (${name.replace(/\B[A-Z]/g, " $&").toLowerCase()})`;
}

/** JSON would silently keep the last of the two. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === "object" ? children.map((property) => property.children?.[0]?.value) : [];
  const repeated = children[keys.findIndex((each, index) => keys.indexOf(each) < index)];
  return repeated ?? children.map(repeatedKey).find(Boolean);
}
