import type { Change } from "../rule";
import type { Check } from "./checks";
import { resolved } from "./constants";
import { isCovered, isImplied, isRepeated, isSpelledOut, isTabled } from "./covered-checks";
import { shared } from "./edits";
import { isLiteral } from "./expressions";
import { differencesOf, gainsOf } from "./gained-checks";
import { pairUp } from "./introduced";
import { BOUND, CHECKER, EXACT, PART, PRESENT } from "./matchers";
import { changesBehaviour, concernsRemovedFeature } from "./removed-features";
import type { Examined } from "./test-changes";
import { followsProduct, isRewritten, isSwapped, isVague, isWeaker } from "./weaker-checks";

export interface Loss {
  test: Examined;
  was: Check;
  /** What stands in its place, if anything does. */
  now?: Check;
  /** It is as strict as before, and expects something else. */
  isRewritten?: boolean;
}

const subjectValue = (check: Check) => (check.origin === "own" && check.actual ? resolved(check.actual).plain : "");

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
    const absorbsAll = gained.some((check) => check.relation === "unknown") || !test.fn;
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
  // A helper that builds or runs something gives up on an error, which says nothing of the product.
  if (test.isHelper && !CHECKER.test(test.name) && /^(throw|raise|panic|unreachable)/.test(was.code.text)) return true;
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
