import type { Node } from "@vscode/tree-sitter-wasm";
import { isSample } from "../config/check-files";
import { unmatched } from "../config/unmatched";
import type { Flaw, Language, Rule, Version } from "../rule";

const WHOLE_FILE = "Checks are switched off for the whole file.";
const NAMELESS = "Checks are switched off without naming one.";
const WIDE_LINTS = /\b(warnings|unused|clippy::(all|correctness|suspicious))\s*[,)]/;

const SCRIPT: [RegExp, string][] = [
  [
    /^(@ts-nocheck|biome-ignore-all|deno-lint-ignore-file|(istanbul|c8|v8) ignore file|tslint:disable$|@noflow)/,
    WHOLE_FILE,
  ],
  [/^(es|ox)lint-disable(\s|$)|^eslint\s+[\w@/-]+:\s*["']?(off|0)/, WHOLE_FILE],
  [/^(es|ox)lint-disable-(next-)?line\s*(--.*)?$|^biome-ignore lint:|^deno-lint-ignore$|^@ts-ignore\W*$/s, NAMELESS],
];
/** Each is matched against the words of a comment, or against an attribute or annotation. */
const DIRECTIVES: Record<Language, [RegExp, string][]> = {
  typescript: SCRIPT,
  javascript: SCRIPT,
  python: [
    [
      /^(flake8|ruff)\s*:\s*noqa|^pylint\s*:\s*(skip-file|disable\s*=\s*(all|[CRWEF](\s*,\s*[CRWEF])*)\s*$)|^pyre-ignore-all-errors/i,
      WHOLE_FILE,
    ],
    [
      /^mypy\s*:.*(ignore[-_]errors(?!\s*=\s*False)|disable[-_]error[-_]code|allow[-_]untyped)|^pyright\s*:.*(basic|=\s*(false|none))/i,
      WHOLE_FILE,
    ],
    [/(^|#\s*)(noqa(?!\s*:\s*\w)|(type|pyright)\s*:\s*ignore(?!\s*\[)|nosec(?!:?\s*B\d))\b/i, NAMELESS],
  ],
  go: [
    [/^lint:file-ignore|^revive:disable$/, WHOLE_FILE],
    [/^nolint(\s|$|:\s*all\b)|^#nosec(?!\s+G\d)/, NAMELESS],
  ],
  rust: [
    [/^#!\[(cfg_attr\(.*)?allow\(/s, WHOLE_FILE],
    [new RegExp(String.raw`^#\[(cfg_attr\(.*)?allow\(.*${WIDE_LINTS.source}`, "s"), NAMELESS],
  ],
  java: [
    [/^@(\w+\.)*Suppress(FB)?Warnings\b.*"(all|PMD|checkstyle(:all)?)"|^@SuppressFBWarnings$/is, NAMELESS],
    [/^(CHECKSTYLE[:.]\s?OFF|NOSONAR|NOPMD)$/i, NAMELESS],
  ],
};
const HINT = /@ts-|lint|ignore|noqa|nosec|mypy|pyright|allow\(|Suppress|CHECKSTYLE|NOSONAR|NOPMD|revive|@noflow/i;
const GENERATED = /@generated|generated (by|code|file|from)|auto-?generated|do not edit/i;
const CARRIERS = [
  "comment",
  "line_comment",
  "block_comment",
  "attribute_item",
  "inner_attribute_item",
  "annotation",
  "marker_annotation",
];

/** Named checks that are off for a stretch, or one named lint of style, are narrow after all. */
function isNarrow(words: string, node: Node, { text }: Version): boolean {
  if (/^eslint-disable\s+[\w@]/.test(words)) return text.includes("eslint-enable", node.endIndex);
  if (/^CHECKSTYLE/i.test(words)) return /CHECKSTYLE[:.]\s?ON/i.test(text.slice(node.endIndex));
  if (/^(flake8|ruff)\s*:\s*noqa\s*:\s*\w+$/.test(words)) return true;
  return words.startsWith("#![") && !WIDE_LINTS.test(words) && !/dead_code|unused_/.test(words);
}

function suppressionsIn(version: Version | undefined): (Flaw & { key: string })[] {
  if (!version?.syntax || !HINT.test(version.text)) return [];
  const { language, root } = version.syntax;
  return root.descendantsOfType(CARRIERS).flatMap((node) => {
    if (!node) return [];
    const isComment = node.type.endsWith("comment");
    const words = isComment ? node.text.replace(/^(\/[/*]+|#)\s*|\s*\*\/$/g, "").trim() : node.text;
    // Above the package clause, even a named one covers the file.
    const coversPackage =
      language === "go" && /^nolint/.test(words) && node.nextNamedSibling?.type === "package_clause";
    const issue = coversPackage ? WHOLE_FILE : DIRECTIVES[language].find(([shape]) => shape.test(words))?.[1];
    if (!issue || isNarrow(words, node, version)) return [];
    const evidence = node.text.split("\n", 1)[0] ?? "";
    return [{ file: version.path, line: node.startPosition.row + 1, issue, evidence, key: words.replace(/\s/g, "") }];
  });
}

export const blanketSuppression: Rule = {
  id: "blanket-suppression",
  description: "A comment or attribute that switches checks off for a whole file, or without naming one.",
  remedy: "Fix what the check reports. If one finding is wrong, suppress that one by name, on its line.",
  check({ files }) {
    const isGenerated = ({ before, after }: (typeof files)[number]) =>
      GENERATED.test((before ?? after)?.text.slice(0, 600) ?? "");
    const written = files.filter((file) => !isGenerated(file) && !isSample(file.after?.path ?? ""));
    if (!written.some(({ after }) => suppressionsIn(after).length > 0)) return [];
    const byKey = ({ key }: { key: string }) => key;
    const sides = written.map(({ before, after }) => {
      const oldLines = new Set(before?.text.split("\n"));
      const lines = after?.text.split("\n") ?? [];
      // Of several alike, the ones on old lines are the old ones.
      const isOld = ({ line }: Flaw) => Number(oldLines.has(lines[line - 1] ?? ""));
      return [suppressionsIn(before), suppressionsIn(after).sort((a, b) => isOld(b) - isOld(a))] as const;
    });
    const gained = sides.flatMap(([before, after]) => unmatched(after, before, byKey));
    const lost = sides.flatMap(([before, after]) => unmatched(before, after, byKey));
    return unmatched(gained, lost, byKey).map(({ key: _key, ...flaw }) => flaw);
  },
};
