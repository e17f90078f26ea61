import type { Change } from "../rule";
import type { Check } from "./checks";
import { editsOf, shared } from "./edits";
import { pairUp } from "./introduced";
import { testChangesOf } from "./test-changes";
import { isTestCode } from "./test-code";
import { isValue } from "./tokens";

export const counts = (check: Check) => check.origin !== "implicit" && !check.cannotFail;

export const differencesOf = shared((change: Change) =>
  testChangesOf(change).pairs.map(([old, test]) => {
    const { removed, added } = pairUp(old.checks.filter(counts), test.checks.filter(counts), [(check) => check.key]);
    // A call that was the subject of an assertion, and now stands alone, is not a new check.
    const isBared = ({ relation, subject }: Check) =>
      relation === "unknown" && removed.some((was) => was.relation !== "unknown" && was.subject === subject);
    return { old, test, lost: removed, gained: added.filter((check) => check.actual || !isBared(check)) };
  }),
);

/** What the change's test code has that it did not have: where a check or a case may have moved to. */
export const gainsOf = shared((change: Change) => {
  const { added, pairs } = testChangesOf(change);
  const called = new Set([...added, ...pairs.map(([, now]) => now)].flatMap((test) => test.tokens));
  // A test that no runner collects any more looks like a helper that nothing calls.
  const live = added.filter(
    (test) =>
      !test.isHelper ||
      called.has(test.name) ||
      called.has(`"${test.name}"`) ||
      /provider|source|cases|data|param|set_?up|tear_?down/i.test(test.name),
  );
  const checks = [
    ...live.flatMap((test) => test.checks.filter(counts)),
    ...differencesOf(change).flatMap(({ gained }) => gained),
  ];
  const tables = editsOf(change).after.flatMap((side) =>
    side.ofKind("list").filter((list) => isTestCode(list) && !list.above((outer) => outer.kind === "list")),
  );
  const grown = pairs.flatMap(([old, now]) => (old.tokens.join() === now.tokens.join() ? [] : now.tokens));
  const values = [...live.flatMap((test) => test.tokens), ...grown, ...tables.flatMap((list) => list.tokens)];
  return {
    keys: new Set(checks.map((check) => check.key)),
    values: new Set(values.flatMap((token) => (isValue(token) ? spellings(token) : token))),
  };
});

/** A table of text, such as JUnit's `@CsvSource`, holds several values in one string. */
function spellings(value: string): string[] {
  const cells = value
    .replace(/^"+|"+$/g, "")
    .split(/[,|\n]/)
    .map((cell) => cell.trim().replace(/^'|'$/g, ""));
  return [value, ...cells, ...cells.map((cell) => `"${cell}"`)];
}
