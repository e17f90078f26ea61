import type { Change } from "../rule";
import type { Check } from "./checks";
import type { Code } from "./code";
import { isLiteral } from "./expressions";
import { BOUND, NEAR, PART, PRESENT } from "./matchers";
import { isNewInProduct } from "./removed-features";
import type { Examined } from "./test-changes";
import { isValue, shareIn } from "./tokens";

/** Beyond this, so much changed that the inputs surely did. It also keeps the comparison linear. */
const MAXIMUM_SET_UP_NODES = 2000;

/** A smaller tolerance only allows for floating-point arithmetic. */
const ROUNDING_ERROR = 0.01;

export function isVague(was: Check, now: Check): boolean {
  if (was.relation === "unknown" || was.relation === "falsy" || was.relation === "throws")
    return now.strength === PRESENT;
  return now.relation !== "throws" && (now.relation !== "truthy" || now.actual?.kind !== "call");
}

export function isWeaker(was: Check, now: Check): boolean {
  if (was.relation === "unknown" || now.relation === "unknown") return false;
  if (was.relation === now.relation && was.strength === now.strength)
    return now.slack > was.slack || expectsLess(was, now);
  if (now.relation === "throws" && /^Err\((?!_\))/.test(was.expected?.text ?? "")) return !now.expected;
  if (was.relation === "equal" && now.relation === "near") return now.slack >= ROUNDING_ERROR;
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
export function followsProduct(change: Change, was: Check, now: Check): boolean {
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

export function isRewritten(was: Check, now: Check, old: Examined, test: Examined): boolean {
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
export function isSwapped({ expected, origin }: Check, old: Examined, test: Examined): boolean {
  const values =
    origin === "own" && expected && isLiteral(expected)
      ? expected.tokens.filter((token) => isValue(token) && token.length > 2)
      : [];
  return values.length > 0 && shareIn(values, new Set(test.tokens)) === 0 && hasSameSetUp(old, test);
}
