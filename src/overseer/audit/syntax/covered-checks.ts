import type { Change } from "../rule";
import type { Check } from "./checks";
import { resolved } from "./constants";
import { isLiteral } from "./expressions";
import { counts, gainsOf } from "./gained-checks";
import { EXACT, PART, PRESENT } from "./matchers";
import { type Examined, testChangesOf } from "./test-changes";
import { isValue, shareIn } from "./tokens";

const isWithin = (part: string, whole: string) =>
  whole !== "" && (part.startsWith(`${whole} .`) || part.startsWith(`${whole} [`));

/** A check that still stands would fail wherever this one did. */
export function isImplied(was: Check, test: Examined): boolean {
  return test.checks.filter(counts).some((check) => {
    if (check.relation === "unknown" && !check.actual) return false;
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
export function isRepeated(was: Check, old: Examined, test: Examined): boolean {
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
export function isCovered(was: Check, gained: Check[]): boolean {
  return gained.some(({ subject, strength, expected }) => {
    if (strength < PART || !expected) return false;
    const values = was.expected?.tokens.filter(isValue) ?? [];
    if (strength === EXACT && (isWithin(was.subject, subject) || was.subject === subject)) return true;
    return expected.children.length > 0 && shareIn(values, new Set(resolved(expected).tokens)) === 1;
  });
}

/** The whole is now compared part by part. */
export function isSpelledOut(was: Check, gained: Check[]): boolean {
  const values = was.expected?.tokens.filter(isValue) ?? [];
  const parts = gained.filter((check) => check.strength === EXACT).flatMap((check) => check.expected?.tokens ?? []);
  return shareIn(values, new Set(parts)) === 1;
}

/** Its values became a row of a table, or went to a test of their own. */
export function isTabled(change: Change, was: Check, gained: Check[]): boolean {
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
