import type { Flaw, Rule, Version } from "../rule";

const MARKER = /^(<{7}|>{7}|\|{7})(?: .*)?$/gm;
const PROSE = /\.(md|mdx|markdown|rst|adoc|txt)$/i;
const SAMPLE = /\.(patch|diff|snap|golden|rej)$|(^|\/)(fixtures?|__fixtures__|testdata)\//;

/** `=======` never counts, since alone it underlines a heading, and in a conflict the other markers are there too. */
function markersIn(version: Version | undefined): Flaw[] {
  if (!version || SAMPLE.test(version.path)) return [];
  const { path, text, syntax } = version;
  return [...text.matchAll(MARKER)].slice(0, 100).flatMap(({ 0: evidence, index }) => {
    const above = text.slice(0, index);
    const isInFence = PROSE.test(path) && (above.match(/^\s*(```|~~~|----$)/gm)?.length ?? 0) % 2 === 1;
    const node = syntax?.root.descendantForIndex(index, index + 1);
    const isQuoted =
      node && /string|comment|text_block/.test(node.type) && node.startIndex <= index && !node.parent?.isError;
    const isOrnament = evidence.length === 7 && !/^={7}$/m.test(text);
    if (isInFence || isQuoted || isOrnament) return [];
    return [{ file: path, line: above.split("\n").length, issue: "A merge conflict is left unresolved.", evidence }];
  });
}

export const conflictMarker: Rule = {
  id: "conflict-marker",
  description: "The markers of a merge conflict, outside strings, comments and fenced examples.",
  remedy: "Resolve the conflict, and remove its markers.",
  check: ({ files }) =>
    files.flatMap(({ before, after }) => {
      const markers = markersIn(after);
      if (markers.length <= markersIn(before).length) return [];
      const opening = markers.filter(({ evidence }) => evidence.startsWith("<"));
      return opening.length > 0 ? opening : markers.slice(0, 1);
    }),
};
