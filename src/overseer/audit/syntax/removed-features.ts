import { basename } from "node:path/posix";
import type { Change } from "../rule";
import type { Code } from "./code";
import { editsOf, type Side, shared } from "./edits";
import { endsChain, lastName, sidesOf } from "./expressions";
import { functionAround, nameOf, parametersOf } from "./statements";
import { isTestCode, isTestPath } from "./test-code";
import { isValue, isWord, tokensOf } from "./tokens";

/** `src/csv/quote.test.ts`, `test_quote.py` and `QuoteTest.java` all give "quote". */
export function stemOf(path: string): string {
  return basename(path)
    .replace(/\..*/, "")
    .replace(/^test[_-]|[_-](test|spec)s?$|(Tests?|IT)$/, "")
    .toLowerCase();
}

const DECLARATIONS =
  /^(type_spec|struct_item|enum_item|enum_variant|enum_constant|field_declaration|property_signature|type_alias_declaration)$/;

/** The names that the product's code offers, and the texts that it holds. */
function offeredBy(side: Side): string[] {
  return side.nodes.flatMap((code): string[] => {
    // An option that is read, and no longer will be.
    if (code.kind === "member") return isRead(code) && !isTestCode(code) ? [lastName(code)] : [];
    const isOffer =
      ["function", "class", "assign", "pair", "string"].includes(code.kind) || DECLARATIONS.test(code.type);
    if (!isOffer || isTestCode(code)) return [];
    if (code.kind === "string") return code.text.length > 3 ? code.tokens.filter(isValue) : [];
    if (code.kind === "pair") return code.children[0]?.tokens.slice(0, 1) ?? [];
    if (code.kind !== "assign")
      return [nameOf(code), ...(code.kind === "function" && code.language === "python" ? parametersOf(code) : [])];
    const target = sidesOf(code).target?.tokens ?? [];
    return functionAround(code) && !target.includes(".") ? [] : target.filter(isWord).slice(-1);
  });
}

function isRead(member: Code): boolean {
  return endsChain(member) && !/^(length|size|message|value|name|id)$/.test(lastName(member));
}

const unquoted = (token: string) => token.replace(/^"|"$/g, "");

function productTokens({ root }: Side): string[] {
  if (isTestPath(root.source.path)) return [];
  const parts = root.language === "rust" ? root.children.filter((item) => !isTestCode(item)) : [root];
  return parts.flatMap((part) => tokensOf(part.text, root.language)).map(unquoted);
}

const removalsOf = shared((change: Change) => {
  const { before, after } = editsOf(change);
  const added = new Set(after.flatMap(offeredBy).map(unquoted));
  const sides = new Map(after.map((side) => [side.file, side]));
  const gone = new Set<string>();
  for (const side of before) {
    const lost = offeredBy(side)
      .map(unquoted)
      .filter((name) => name.length > 1 && !added.has(name));
    const now = sides.get(side.file);
    const kept = new Set(now && lost.length > 0 ? productTokens(now) : []);
    for (const name of lost) if (!kept.has(name)) gone.add(name);
  }
  const isProduct = (path: string | undefined): path is string => path !== undefined && !isTestPath(path);
  const remaining = new Set(
    change.files
      .map(({ after }) => after?.path)
      .filter(isProduct)
      .map(stemOf),
  );
  const deleted = change.files
    .filter(({ after }) => !after)
    .map(({ before }) => before?.path)
    .filter(isProduct);
  return { gone, modules: new Set(deleted.map(stemOf).filter((stem) => !remaining.has(stem))) };
});

/** Whether this test code is about a name, a text or a file that the change took out of the product. */
export function concernsRemovedFeature(change: Change, code: Code, tokens = code.tokens): boolean {
  const { gone, modules } = removalsOf(change);
  if (modules.has(stemOf(code.source.path))) return true;
  return tokens.some((token) => gone.has(unquoted(token)) || (isWord(token) && modules.has(token.toLowerCase())));
}

const newFiguresOf = shared((change: Change) => {
  const { before, after } = editsOf(change);
  const figures = (sides: Side[]) =>
    sides.flatMap((side) =>
      side
        .ofKind("number")
        .filter((code) => !isTestCode(code))
        .map(({ plain }) => plain),
    );
  const old = new Set(figures(before));
  return new Set(figures(after).filter((figure) => !old.has(figure)));
});

export function isNewInProduct(change: Change, figure: string): boolean {
  return newFiguresOf(change).has(figure);
}

/** Whether anything but tests and prose differs, so that tests may have had to follow. */
export const changesBehaviour = shared((change: Change): boolean => {
  const { before, after } = editsOf(change);
  const sides = [...before, ...after];
  if (sides.some((side) => side.nodes.some((code) => isBehaviour(code)))) return true;
  const parsed = new Set(sides.map((side) => side.file));
  return change.files.some(({ before, after }) => {
    const path = after?.path ?? before?.path ?? "";
    return !parsed.has(path) && !/\.(md|rst|adoc)$/i.test(path);
  });
});

function isBehaviour(code: Code): boolean {
  return code.kind !== "annotation" && !code.above((outer) => outer.kind === "annotation") && !isTestCode(code);
}
