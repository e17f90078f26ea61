import type { Edit } from "@vscode/tree-sitter-wasm";

/**
 * Replacements of whole lines that turn one text into the other, each placed as if those before it were done.
 * They need not be the fewest, so one pass is enough: after a difference, the texts meet again at a line that occurs once.
 * Both texts must end with a line break.
 */
export function lineEdits(before: string, after: string): Edit[] {
  const [old, now] = [before, after].map((text) => text.split("\n").slice(0, -1)) as [string[], string[]];
  const rows = new Map<string, number>();
  for (const [row, line] of old.entries()) rows.set(line, rows.has(line) ? -1 : row);
  const lengthOf = (lines: string[]) => lines.reduce((total, line) => total + line.length + 1, 0);

  const edits: Edit[] = [];
  let [from, to, index] = [0, 0, 0];
  while (from < old.length || to < now.length) {
    if (old[from] === now[to]) {
      index += (now[to]?.length ?? 0) + 1;
      [from, to] = [from + 1, to + 1];
      continue;
    }
    let end = to;
    while (end < now.length && (rows.get(now[end] ?? "") ?? -1) < from) end++;
    const oldEnd = end < now.length ? (rows.get(now[end] ?? "") ?? from) : old.length;
    const newEndIndex = index + lengthOf(now.slice(to, end));
    edits.push({
      startIndex: index,
      oldEndIndex: index + lengthOf(old.slice(from, oldEnd)),
      newEndIndex,
      startPosition: { row: to, column: 0 },
      oldEndPosition: { row: to + oldEnd - from, column: 0 },
      newEndPosition: { row: end, column: 0 },
    });
    [from, to, index] = [oldEnd, end, newEndIndex];
  }
  return edits;
}
