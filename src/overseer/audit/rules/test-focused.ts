import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { argumentsOf, endsChain, optionIn, pathOf } from "../syntax/expressions";
import { introduced, sightings } from "../syntax/introduced";
import { isTestCode } from "../syntax/test-code";

export const testFocused: Rule = {
  id: "test-focused",
  description: "One test is focused, which switches the others off.",
  remedy: "Remove the focus, so that every test runs.",
  check: (change) =>
    introduced(change, (side) =>
      sightings(side.ofKind("call"), (call) => focuses(call) && "A focused test keeps the others from running."),
    ),
};

function focuses(call: Code): boolean {
  if (!isTestCode(call) || !endsChain(call)) return false;
  const path = pathOf(call);
  if (call.language === "python") return /^pytest\.mark\.(only|focus)$/.test(path);
  if (call.language === "go") return /^(ginkgo\.)?F(It|Describe|Context|When|Entry)$/.test(path);
  if (!/script$/.test(call.language)) return false;
  if (/^(fit|fdescribe)(\.|$)/.test(path)) return argumentsOf(call).some(({ kind }) => kind === "function");
  if (!/^(it|test|specify|describe|context|suite)(\.|$)/.test(path)) return false;
  return /\.only\b/.test(path) || optionIn(argumentsOf(call), /^only$/)?.text === "true";
}
