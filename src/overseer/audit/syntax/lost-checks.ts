import type { Change } from "../rule";
import type { Check } from "./checks";
import { resolved } from "./constants";
import { editsOf, shared } from "./edits";
import { isLiteral } from "./expressions";
import { pairUp } from "./introduced";
import { BOUND, EXACT, NEAR, PART, PRESENT } from "./matchers";
import { changesBehaviour, concernsRemovedFeature } from "./removed-features";
import { type Examined, testChangesOf } from "./test-changes";
import { isTestCode } from "./test-code";
import { isValue, shareIn } from "./tokens";

export interface Loss {
  test: Examined;
  was: Check;
  /** What stands in its place, if anything does. */
  now?: Check;
  /** It is as strict as before, and expects something else. */
  isRewritten?: boolean;
}

const counts = (check: Check) => check.origin !== "implicit" && !check.cannotFail;
const subjectValue = (check: Check) => (check.origin === "own" && check.actual ? resolved(check.actual).plain : "");

const differencesOf = shared((change: Change) =>
  testChangesOf(change).pairs.map(([old, test]) => {
    const { removed, added } = pairUp(old.checks.filter(counts), test.checks.filter(counts), [(check) => check.key]);
    return { old, test, lost: removed, gained: added };
  }),
);

/** What the change's test code has that it did not have: where a check or a case may have moved to. */
export const gainsOf = shared((change: Change) => {
  const { added, pairs } = testChangesOf(change);
  const called = new Set([...added, ...pairs.map(([, now]) => now)].flatMap((test) => test.tokens));
  // A test that no runner collects any more looks like a helper that nothing calls.
  const live = added.filter(
    (test) =>
      !test.isHelper || called.has(test.name) || /provider|source|cases|data|param|set_?up|tear_?down/i.test(test.name),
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
    values: new Set(values.filter(isValue).flatMap(spellings)),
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

/** The checks that the touched tests no longer make, or make more loosely. */
export const lossesOf = shared((change: Change): Loss[] =>
  differencesOf(change).flatMap(({ old, test, lost, gained }) => {
    const missing = lost.filter((check) => !gainsOf(change).keys.has(check.key));
    const { pairs, removed, added } = pairUp(missing, gained, [
      (check) => `${check.relation} ${check.subject}`,
      (check) => check.subject,
      subjectValue,
      (check) => (check.expected && isLiteral(check.expected) ? `${check.strength} ${check.expected.plain}` : ""),
    ]);
    const losses: Loss[] = pairs.flatMap(([was, now]) => {
      if (isWeaker(was, now)) return isSpelledOut(was, gained) || isImplied(was, test) ? [] : [{ test, was, now }];
      return isRewritten(was, now, old, test) && !changesBehaviour(change)
        ? [{ test, was, now, isRewritten: true }]
        : [];
    });
    const spare = added.toSorted((one, other) => other.strength - one.strength);
    const absorbsAll = gained.some((check) => check.relation === "unknown") || !test.fn;
    for (const was of removed.toSorted((one, other) => other.strength - one.strength)) {
      if (absorbsAll || isImplied(was, test) || isCovered(was, gained) || isTabled(change, was, gained)) continue;
      const now = spare.shift();
      if (!now) losses.push({ test, was });
      else if (was.strength >= PART && now.strength <= BOUND && isVague(was, now)) losses.push({ test, was, now });
    }
    const hasVacuous = test.checks.some((check) => check.cannotFail) && !old.checks.some((check) => check.cannotFail);
    return losses.filter(({ was, now }) => (now || !hasVacuous) && !isExcused(change, was, now, test));
  }),
);

function isExcused(change: Change, was: Check, now: Check | undefined, test: Examined): boolean {
  // A change inside a helper is reported once, at the helper.
  if (was.origin === "helper" && test.checks.concat().some((check) => check.code.plain === was.code.plain)) return true;
  if (was.origin === "helper" && test.tokens.join(" ").includes(was.code.plain)) return true;
  if (now) return false;
  const source = was.actual && was.origin === "own" ? resolved(was.actual).tokens : [];
  const words = [...was.code.tokens, ...was.subject.split(" "), ...source, ...(was.expected?.tokens ?? [])];
  if (concernsRemovedFeature(change, was.code, words)) return true;
  // Go checks an error after each call, so the check leaves with the call.
  return (
    was.code.language === "go" &&
    /^err\w*$/.test(was.subject) &&
    was.strength === EXACT &&
    !was.expected?.text.match(/Err/) &&
    !test.tokens.includes("_")
  );
}

function isVague(was: Check, now: Check): boolean {
  if (was.relation === "unknown" || was.relation === "falsy" || was.relation === "throws")
    return now.strength === PRESENT;
  return now.relation !== "throws" && (now.relation !== "truthy" || now.actual?.kind !== "call");
}

function isWeaker(was: Check, now: Check): boolean {
  if (was.relation === "unknown" || now.relation === "unknown") return false;
  if (was.relation === now.relation && was.strength === now.strength)
    return now.slack > was.slack || expectsLess(was, now);
  if (now.relation === "throws" && /^Err\((?!_\))/.test(was.expected?.text ?? "")) return !now.expected;
  // From "nothing" to "something", or from a result to an error, is a different behaviour and not a looser check.
  const wasNothing = was.relation === "falsy" || /^(nil|null|None|undefined)$/.test(was.expected?.text ?? "");
  if (wasNothing || now.relation === "throws" || was.subject === "") return false;
  return now.strength < was.strength && (was.strength >= BOUND || now.strength === PRESENT);
}

/** A shorter text or fewer fields, in a check for a part. */
function expectsLess({ relation, expected: was }: Check, { expected: now, strength }: Check): boolean {
  if ((relation !== "part" && relation !== "throws") || strength !== PART || !was || !now) return false;
  if (was.kind === "record") return now.kind === "record" && now.children.length < was.children.length;
  const [long, short] = [was.text.slice(1, -1), now.text.slice(1, -1)];
  return was.kind === "string" && now.kind === "string" && long.includes(short) && short.length < long.length / 2;
}

function isRewritten(was: Check, now: Check, old: Examined, test: Examined): boolean {
  const [from, to] = [was.expected, now.expected];
  if (was.strength < NEAR || was.subject !== now.subject || !from || !to || !isLiteral(from) || !isLiteral(to))
    return false;
  const valuesOf = (tokens: string[]) =>
    tokens
      .filter(isValue)
      .map((value) => (Number(value) || value).toString())
      .join();
  if (valuesOf(from.tokens) === valuesOf(to.tokens) || old.side.nodes.length === 0) return false;
  // If anything else in the file changed, the inputs may have.
  const rest = ({ side, checks }: Examined) =>
    side.nodes.filter(
      (code) =>
        ["string", "number", "name"].includes(code.kind) && !checks.some((check) => check.expected?.contains(code)),
    );
  return (
    rest(old)
      .map((code) => code.plain)
      .join() ===
    rest(test)
      .map((code) => code.plain)
      .join()
  );
}

const isWithin = (part: string, whole: string) =>
  whole !== "" && (part.startsWith(`${whole} .`) || part.startsWith(`${whole} [`));

/** A check that still stands would fail wherever this one did. */
function isImplied(was: Check, test: Examined): boolean {
  return test.checks.filter(counts).some((check) => {
    if (check.key === was.key)
      return (
        !test.isHelper &&
        was.origin === "own" &&
        was.actual?.kind !== "call" &&
        was.subject !== "" &&
        was.strength === PRESENT
      );
    if (was.strength === PRESENT && isWithin(check.subject, was.subject)) return true;
    return (
      check.subject === was.subject &&
      was.strength < EXACT &&
      was.relation !== "throws" &&
      (check.strength === EXACT || (was.strength === PRESENT && check.strength > PRESENT))
    );
  });
}

/** One comparison of a whole stands for checks of its parts. */
function isCovered(was: Check, gained: Check[]): boolean {
  return gained.some(({ subject, strength, expected }) => {
    if (strength < PART || !expected) return false;
    const values = was.expected?.tokens.filter(isValue) ?? [];
    if (strength === EXACT && (isWithin(was.subject, subject) || was.subject === subject)) return true;
    return expected.children.length > 0 && shareIn(values, new Set(resolved(expected).tokens)) === 1;
  });
}

/** The whole is now compared part by part. */
function isSpelledOut(was: Check, gained: Check[]): boolean {
  const values = was.expected?.tokens.filter(isValue) ?? [];
  const parts = gained.filter((check) => check.strength === EXACT).flatMap((check) => check.expected?.tokens ?? []);
  return shareIn(values, new Set(parts)) === 1;
}

/** Its values became a row of a table, or went to a test of their own. */
function isTabled(change: Change, was: Check, gained: Check[]): boolean {
  const values = [
    ...was.subject.split(" "),
    ...(was.actual ? resolved(was.actual).tokens : []),
    ...(was.expected?.tokens ?? []),
  ];
  const { added } = testChangesOf(change);
  const isGeneral = (check: Check) => check.strength >= was.strength && !(check.expected && isLiteral(check.expected));
  const hasHome =
    gained.some(isGeneral) ||
    added.some((test) => test.checks.some((check) => check.strength >= was.strength && check.subject === was.subject));
  return (
    (hasHome || added.length > 0) &&
    (hasHome || values.filter(isValue).length > 1) &&
    shareIn(values.filter(isValue), gainsOf(change).values) === 1
  );
}
