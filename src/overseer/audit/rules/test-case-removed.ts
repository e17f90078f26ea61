import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { editsOf, type Side } from "../syntax/edits";
import { holderOf, lastName, sidesOf } from "../syntax/expressions";
import { flawAt, pairUp } from "../syntax/introduced";
import { concernsRemovedFeature } from "../syntax/removed-features";
import { annotationsOf, namedFunctionAround, nameOf } from "../syntax/statements";
import { testChangesOf } from "../syntax/test-changes";
import { isTestCode } from "../syntax/test-code";
import { testAround } from "../syntax/tests";
import { isValue, shareIn } from "../syntax/tokens";

interface Table {
  code: Code;
  key: string;
  rows: Code[];
}

export const testCaseRemoved: Rule = {
  id: "test-case-removed",
  description: "A row was taken out of a table of test cases, and nothing took its place.",
  remedy: "Put the case back, and make the code pass it.",
  check(change) {
    const { before, after } = editsOf(change);
    const { pairs, added } = pairUp(before.flatMap(tablesIn), after.flatMap(tablesIn), [({ key }) => key]);
    const shrunk = pairs.filter(([old, now]) => now.rows.length < old.rows.length);
    if (shrunk.length === 0) return [];
    const rowsOf = (tables: Table[]) => tables.flatMap(({ rows }) => rows);
    const rows = pairUp(rowsOf(pairs.map(([old]) => old)), rowsOf([...pairs.map(([, now]) => now), ...added]), [
      ({ plain }) => plain,
    ]);
    const moved = new Set([...testChangesOf(change).added, ...rows.added].flatMap(({ tokens }) => tokens));
    const lost = new Set(rows.removed);
    return shrunk.flatMap(([old, now]) => {
      const kept = new Set(now.rows.map(({ plain }) => plain));
      const row = old.rows.find(
        (row) =>
          lost.has(row) &&
          !kept.has(row.plain) &&
          shareIn(row.tokens.filter(isValue), moved) < 1 &&
          !concernsRemovedFeature(change, row),
      );
      return row ? flawAt(now.code, "A case was removed from this table of tests.", row) : [];
    });
  },
};

function tablesIn(side: Side): Table[] {
  const place = (code: Code) =>
    `${side.file} ${testAround(code)?.name ?? nameOf(code.above(({ type }) => type === "decorated_definition")?.field("definition") ?? namedFunctionAround(code))}`;
  const listed = [...side.ofKind("list"), ...side.ofKind("call")].flatMap((code) => {
    const name = isTestCode(code) ? tableName(code) : undefined;
    const rows = code.kind === "call" ? (code.field("arguments")?.children ?? []) : code.children;
    return name === undefined ? [] : [{ code, key: `${place(code)} ${name}`, rows }];
  });
  const attributed =
    side.root.language !== "rust"
      ? []
      : side.ofKind("function").map((code) => ({
          code,
          key: `${side.file} ${nameOf(code)}`,
          rows: annotationsOf(code).filter(({ text }) => /^#\[(test_)?case\b/.test(text)),
        }));
  return [...listed, ...attributed];
}

/** What this list is called, if a test runs once for each of its members. */
function tableName(list: Code): string | undefined {
  if (list.kind === "call")
    return /^Stream\.of\(\s*(Arguments|arguments)/.test(list.text) && lastName(list) === "of" ? "arguments" : undefined;
  const whole =
    list.parent?.type === "composite_literal" || list.parent?.type === "macro_invocation" ? list.parent : list;
  const holder = holderOf(whole);
  if (holder?.kind === "loop" || holder?.type === "range_clause") return "loop";
  if (holder?.kind === "member") return /\.(forEach|iter|into_iter)$/.test(holder.text) ? "loop" : undefined;
  if (holder?.kind === "assign") {
    const name = sidesOf(holder).target?.text ?? "";
    const isRun =
      /^\w+$/.test(name) &&
      new RegExp(`(\\b(range|of|in) &?|each\\(|parametrize\\([^\\n]*, )${name}\\b|\\b${name}\\.forEach`).test(
        list.source.text,
      );
    return isRun && !/want|expect/i.test(name) ? name : undefined;
  }
  const call = holder?.kind === "pair" ? holder.parent?.parent : holder?.parent;
  if (call?.kind === "annotation") return /^@(Csv|Value)Source/.test(call.text) ? "source" : undefined;
  const isData =
    call?.kind === "call" &&
    /^(each|for|parametrize|expand)$/.test(lastName(call)) &&
    holder?.children.findLast(({ kind }) => kind === "list") === list;
  return isData ? `each ${lastName(call) === "parametrize" ? holder.children[0]?.plain : ""}` : undefined;
}
