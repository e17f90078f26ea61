import type { Rule } from "../rule";
import { introduced } from "../syntax/introduced";
import { skipAt } from "../syntax/skips";
import { bodyOf, statementsOf } from "../syntax/statements";
import { type Examined, examinedIn, testChangesOf } from "../syntax/test-changes";
import { spaced } from "../syntax/tokens";

/** Tests whose whole claim is that their code runs to its end. */
const RUNS_THROUGH =
  /\b(not?|never|without|doesnt|doesn t|dont|don t) (\w+ )?(throw|rais|crash|panic|fail|error|exception|hang|block|deadlock|leak|blow)|\b(smoke|compiles?|imports?|importable|context loads|races?|concurren\w+|no ?op|is send|is sync|fuzz)\b/;

/** Tests that fail by not compiling: a type's expectation, a bound that a local function demands, an interface that is met. */
const COMPILER_CHECK =
  /@ts-expect-error|expectType|assertType|\bsatisfies [A-Z]|\bfn \w+<\w+: [^{]*\{\s*\}|\bvar _ [\w.]+ =/;

export const emptyTest: Rule = {
  id: "empty-test",
  description: "A new test asserts nothing.",
  remedy: "Assert on what the code returns or does.",
  check(change) {
    // An old test that lost its assertions is reported as that.
    const edited = new Set(testChangesOf(change).pairs.flat());
    return introduced(change, (side) =>
      examinedIn(change, side)
        .filter((test) => !edited.has(test) && assertsNothing(test))
        .map(({ code, name }) => ({ code, place: name, issue: `The test \`${name}\` asserts nothing.` })),
    );
  },
};

function assertsNothing({ fn, code, checks, isHelper, name }: Examined): boolean {
  if (isHelper || !fn || !bodyOf(fn) || skipAt(code)) return false;
  // An `unwrap` is a check, unless it only fetches a value for the test to print or drop.
  const dropsResult = fn.language === "rust" && /\b(e?println|dbg)!|\blet _/.test(fn.text);
  if (checks.some(({ origin }) => origin !== "implicit" || !dropsResult)) return false;
  if (statementsOf(bodyOf(fn)).length === 0) return name !== "contextLoads";
  if (
    COMPILER_CHECK.test(fn.text) ||
    (/-> .*Result/.test(fn.text.split("{")[0] ?? "") && !/Ok\(\(\)\)\s*\}$/.test(fn.text))
  )
    return false;
  return !RUNS_THROUGH.test(spaced(name));
}
