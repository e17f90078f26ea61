import { basename } from "node:path/posix";
import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { isLiteral, operatorOf, sidesOf } from "../syntax/expressions";
import { type Handler, handlerAt } from "../syntax/handlers";
import { areExpectedErrors, isProbe } from "../syntax/harmless-failures";
import { introduced, sightings } from "../syntax/introduced";
import { guardsOf, namedFunctionAround, nameOf, resultOf } from "../syntax/statements";
import { isProductCode } from "../syntax/test-code";
import { isValue, isWord, spaced } from "../syntax/tokens";

const MADE_UP =
  /\b(mock(ed)?|fake|dummy|stub(bed)? (data|response|result)|canned|hardcoded|simulated|(sample|demo|placeholder|test) (data|response|result|user|\w+[^s]s))\b/;
const FAILURE = /err|fail|unavailable|unknown|invalid|false|\b[45]\d\d\b/i;

export const mockFallback: Rule = {
  id: "mock-fallback",
  description: "The product answers with made-up data where it should give a real result or an error.",
  remedy: "Return the real result, and let a failure be seen as a failure.",
  check: (change) =>
    introduced(change, ({ nodes }) =>
      sightings(nodes, (code) => {
        const handler = handlerAt(code);
        if (handler && invents(handler) && isProductCode(code)) return "A failure is covered up with made-up data.";
        return (
          givesMadeUp(code) &&
          isProductCode(code) &&
          !isAskedFor(code) &&
          "Made-up data is returned as if it were real."
        );
      }),
    ),
};

function isMadeUp(value: Code | undefined): boolean {
  if (!value || value.kind === "function") return false;
  const names = value.tokens.filter((token, index) => isWord(token) && value.tokens[index - 1] !== ".");
  return names.slice(0, 3).some((name) => MADE_UP.test(spaced(name)) && !/^(mock|fake)$/.test(name));
}

function invents({ statements, types, guarded, error }: Handler): boolean {
  const last = statements.at(-1);
  const value = last && (last.kind === "assign" ? sidesOf(last).value : resultOf(last));
  if (!value) return false;
  if (isMadeUp(value)) return true;
  const data = value.type === "expression_list" && value.children.at(-1)?.text === "nil" ? value.children[0] : value;
  if (!data || areExpectedErrors(types) || isProbe(guarded) || value.tokens.includes(error ?? "")) return false;
  const isBuilt =
    data.type === "object_creation_expression" && (data.field("arguments")?.children ?? []).every(isLiteral);
  const figures = data
    .all()
    .filter((part) => /^(string|number)$/.test(part.kind) && part !== part.parent?.field("key"));
  const isRich = figures.filter(({ plain }) => isValue(plain) && !/^(0|"")$/.test(plain)).length > 1;
  return (
    (isLiteral(data) || isBuilt) &&
    isRich &&
    !FAILURE.test(data.text) &&
    !/config|setting|option|pref/i.test(nameOf(namedFunctionAround(data)))
  );
}

function givesMadeUp(code: Code): boolean {
  if (code.kind === "return") return isMadeUp(code.children[0]);
  if (code.kind === "binary") return /^(\?\?|\|\||or)$/.test(operatorOf(code)) && isMadeUp(code.children[1]);
  return (
    code.kind === "call" &&
    /\.(unwrap_or(_else)?|orElse(Get)?)$/.test(code.source.text.slice(code.start, code.field("arguments")?.start)) &&
    isMadeUp(code.field("arguments"))
  );
}

/** A library of mocks, or a demonstration mode that its user switches on. */
function isAskedFor(code: Code): boolean {
  const context = [
    basename(code.source.path),
    nameOf(namedFunctionAround(code)),
    nameOf(code.above(({ kind }) => kind === "class")),
  ];
  const conditions = guardsOf(code).map(({ condition }) => condition.text);
  return [...context, ...conditions].some((text) =>
    /\b(mock|fake|dummy|stub|sample|demo|simulat|seed|placeholder|dry run|test)/.test(spaced(text)),
  );
}
