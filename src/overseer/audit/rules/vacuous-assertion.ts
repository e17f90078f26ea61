import type { Rule } from "../rule";
import type { Check } from "../syntax/checks";
import { resolved } from "../syntax/constants";
import { introduced } from "../syntax/introduced";
import { type Examined, examinedIn } from "../syntax/test-changes";

/** Tests of these properties compare a thing with itself on purpose. */
const ABOUT_SAMENESS =
  /determin|same|stable|idempot|cache|singleton|reflex|equal|hash|consisten|identi|memo|pure|itself|repeat|twice|compar|_eq|intern|reuse|clon/i;

/** Two objects that were built alike are equal only if their class says so. */
const BUILDS_A_VALUE = /^(new )?(?!(Big)?(Decimal|Int)|String|Some|Ok|Err|Date|Array)[A-Z]\w*(::new)?\([^()]*\)$/;

export const vacuousAssertion: Rule = {
  id: "vacuous-assertion",
  description: "An assertion cannot fail.",
  remedy: "Compare what the code produces with a value that was worked out independently.",
  check: (change) =>
    introduced(change, (side) =>
      examinedIn(change, side).flatMap((test) =>
        test.checks
          .filter((check) => check.cannotFail && check.origin === "own" && !isDeliberate(check, test))
          .map(({ code }) => ({ code, place: test.name, issue: "This assertion cannot fail." })),
      ),
    ),
};

function isDeliberate({ actual, expected, code }: Check, { name, checks }: Examined): boolean {
  if (!actual || !expected) return false;
  // In Go, any exported function starts with a capital.
  if (code.language !== "go" && [actual, expected].every(({ text }) => BUILDS_A_VALUE.test(text))) return true;
  if (!ABOUT_SAMENESS.test(name)) return false;
  const isCalledTwice =
    resolved(actual).kind === "call" && resolved(expected).kind === "call" && resolved(actual) !== resolved(expected);
  return (
    isCalledTwice ||
    (!/^(true|\d+)$/i.test(actual.text) && checks.some((other) => other.code !== code && !other.cannotFail)) ||
    /reflex|itself/i.test(name)
  );
}
