import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

// The library's own edits reformat their neighbours and drop comments. These two undo each other, byte for byte.

export function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

/** Adds a last item to an array, or with `key` a last property to an object, in the file's own style. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0] ?? "";
  const member = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = member.replaceAll("\n", newline + margin + step);
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${added}`);
  return splice(text, parent.offset + 1, parent.offset + 1, parent.length === 2 ? added + newline + margin : added);
}

/** Removes a value, with its key and one comma. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, previous ?? member);
  const start = text.slice(0, member.offset).trimEnd().length;
  // A line comment before it needs its line's end.
  const from = /\/\/[^\n]*$/.test(text.slice(previous ? endOf(previous) : member.parent?.offset, start))
    ? member.offset
    : start;
  if (comma === undefined) return splice(text, from, endOf(member), "", true);
  if (previous) return splice(splice(text, from, endOf(member), ""), comma, comma + 1, "");
  return splice(splice(text, comma, comma + 1, ""), from, endOf(member), "");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, added: string, closesUp = false): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  return before + added + (closesUp && /[[{]$/.test(before) ? after.replace(/^\s+(?=[\]}])/, "") : after);
}
