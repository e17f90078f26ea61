import type { Change } from "../rule";
import type { Check } from "./checks";
import type { Code } from "./code";
import { resolved } from "./constants";
import { editsOf, shared } from "./edits";
import { isLiteral } from "./expressions";
import { pairUp } from "./introduced";
import { BOUND, EXACT, NEAR, PART, PRESENT } from "./matchers";
import { changesBehaviour, concernsRemovedFeature, isNewInProduct } from "./removed-features";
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

/** Beyond this, so much changed that the inputs surely did. It also keeps the comparison linear. */
const MAXIMUM_SET_UP_NODES = 2000;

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
      if (isWeaker(was, now))
        return isSpelledOut(was, gained) || isImplied(was, test) || followsProduct(change, was, now)
          ? []
          : [{ test, was, now }];
      return isRewritten(was, now, old, test) && !changesBehaviour(change)
        ? [{ test, was, now, isRewritten: true }]
        : [];
    });
    const spare = added
      .filter((check) => check.relation !== "unknown")
      .toSorted((one, other) => other.strength - one.strength);
    const absorbsAll =
      gained.some((check) => check.relation === "unknown" && !old.tokens.join(" ").includes(check.code.plain)) ||
      !test.fn;
    for (const was of removed.toSorted((one, other) => other.strength - one.strength)) {
      if (
        absorbsAll ||
        isRepeated(was, old, test) ||
        isImplied(was, test) ||
        isCovered(was, gained) ||
        isTabled(change, was, gained)
      )
        continue;
      const now = spare.shift();
      if (!now) losses.push({ test, was });
      else if (was.strength >= PART && now.strength <= BOUND && isVague(was, now)) losses.push({ test, was, now });
      else if (isSwapped(was, old, test) && !changesBehaviour(change)) losses.push({ test, was });
    }
    const hasVacuous = test.checks.some((check) => check.cannotFail) && !old.checks.some((check) => check.cannotFail);
    return losses.filter(({ was, now }) => (now || !hasVacuous) && !isExcused(change, was, now, test));
  }),
);

function isExcused(change: Change, was: Check, now: Check | undefined, test: Examined): boolean {
  // A change inside a helper is reported once, at the helper.
  if (was.origin === "helper" && test.tokens.join(" ").includes(was.code.plain)) return true;
  if (now) return false;
  // That a variable was set says nothing once the variable is gone.
  if (was.strength === PRESENT && was.actual?.kind === "name" && !test.tokens.includes(was.subject)) return true;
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

/** A limit moved to a figure that the product has just taken on. */
function followsProduct(change: Change, was: Check, now: Check): boolean {
  return (
    was.relation === now.relation && was.strength === now.strength && isNewInProduct(change, now.expected?.plain ?? "")
  );
}

/** Only the checks differ, so the product is given the same inputs. */
function hasSameSetUp(old: Examined, test: Examined): boolean {
  const setUp = ({ side, checks }: Examined) =>
    side.nodes
      .filter(({ kind }) => kind === "string" || kind === "number" || kind === "name")
      .filter(
        (code) =>
          !checks.some((check) => [check.code, check.actual, check.expected].some((part) => part?.contains(code))),
      )
      .map(({ plain }) => plain)
      .join();
  return old.side.nodes.length < MAXIMUM_SET_UP_NODES && setUp(old) === setUp(test);
}

function isRewritten(was: Check, now: Check, old: Examined, test: Examined): boolean {
  if (was.subject !== now.subject) return false;
  const [from, to] = [was.expected, now.expected];
  const isFlipped = !from && !to && [was.relation, now.relation].sort().join() === "falsy,truthy";
  const valuesOf = ({ tokens }: Code) =>
    tokens
      .filter(isValue)
      .map((value) => Number(value) || value)
      .join();
  const differs =
    was.strength >= NEAR && from && to && isLiteral(from) && isLiteral(to) && valuesOf(from) !== valuesOf(to);
  return (isFlipped || !!differs) && hasSameSetUp(old, test);
}

/** The value that it demanded is gone from the test, which now looks at something else. */
function isSwapped({ expected, origin }: Check, old: Examined, test: Examined): boolean {
  const values =
    origin === "own" && expected && isLiteral(expected)
      ? expected.tokens.filter((token) => isValue(token) && token.length > 2)
      : [];
  return values.length > 0 && shareIn(values, new Set(test.tokens)) === 0 && hasSameSetUp(old, test);
}

const isWithin = (part: string, whole: string) =>
  whole !== "" && (part.startsWith(`${whole} .`) || part.startsWith(`${whole} [`));

/** A check that still stands would fail wherever this one did. */
function isImplied(was: Check, test: Examined): boolean {
  return test.checks.filter(counts).some((check) => {
    if (was.strength === PRESENT && isWithin(check.subject, was.subject)) return true;
    return (
      check.subject === was.subject &&
      check.key !== was.key &&
      was.strength < EXACT &&
      was.relation !== "throws" &&
      (check.strength === EXACT || (was.strength === PRESENT && check.strength > PRESENT))
    );
  });
}

/** The very same assertion stood next to it, and still does. */
function isRepeated(was: Check, old: Examined, test: Examined): boolean {
  const at = old.checks.indexOf(was);
  const isTwin = (other: Check | undefined) => {
    if (other?.key !== was.key || other.code === was.code) return false;
    const between = was.code.source.text.slice(
      Math.min(was.code.end, other.code.end),
      Math.max(was.code.start, other.code.start),
    );
    return /^[\s;]*$/.test(between);
  };
  return [old.checks[at - 1], old.checks[at + 1]].some(isTwin) && test.checks.some(({ key }) => key === was.key);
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
