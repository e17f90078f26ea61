import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { truthOf } from "../syntax/constants";
import { introduced, sightings } from "../syntax/introduced";
import { bodyOf, nameOf, resultOf, statementsOf } from "../syntax/statements";
import { isTestCode } from "../syntax/test-code";

export const alwaysEqual: Rule = {
  id: "always-equal",
  description: "A type's comparison accepts everything, so that any assertion about it passes.",
  remedy: "Compare the values, and make the code produce the right one.",
  check: (change) =>
    introduced(change, (side) =>
      sightings(side.ofKind("function"), (fn) => acceptsAll(fn) && `\`${nameOf(fn)}\` calls any two values equal.`),
    ),
};

function acceptsAll(fn: Code): boolean {
  const name = nameOf(fn);
  if (
    !/^(__(eq|ne|contains)__|equals?|Equals?|eq|ne|isEqual(To)?|asymmetricMatch|compareTo|Compare|Cmp|(partial_)?cmp)$/.test(
      name,
    )
  )
    return false;
  // A wildcard such as `ANY` is an honest tool of tests.
  if (isTestCode(fn) && /any|wildcard/i.test(nameOf(fn.above(({ kind }) => kind === "class")))) return false;
  const body = bodyOf(fn);
  const last = statementsOf(body).at(-1);
  const returns = body?.all((code) => code.kind !== "function").filter((code) => code.kind === "return") ?? [];
  if (!last || (last.kind !== "return" && returns.length > 0 && fn.language !== "rust")) return false;
  return [...returns, last].map(resultOf).every((result) => {
    if (!result) return false;
    return /co?mp/i.test(name)
      ? /^0$|^(Some\()?[\w:]*Equal\)?$/.test(result.text)
      : truthOf(result) === !/^_*ne_*$/.test(name);
  });
}
