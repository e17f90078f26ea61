import { type Claim, claimOf, claimsOfCondition } from "./claims";
import type { Code } from "./code";
import { chainOf, endsChain, holderOf, isLiteral, type Link, lastName, numberIn, pathOf } from "./expressions";
import { fluent, mockCheck } from "./fluent-assertions";
import { FAILURE, matcherNamed, PRESENT, TRUTHY } from "./matchers";
import { functionAround, guardsOf } from "./statements";

/** What this one node asserts, in any of the frameworks. Most nodes assert nothing. */
export function claimsAt(code: Code): Claim[] {
  if (code.kind === "assert") return code.children[0] ? claimsOfCondition(code.children[0], true) : [];
  if (code.kind === "throw") return isFailingThrow(code) ? failureAt(code) : [];
  if (!endsChain(code)) return [];
  const chain = chainOf(code);
  if (code.kind === "call" && FAILURE.test(pathOf(code))) return failureAt(code);
  return fluent(code, chain) ?? (code.kind === "call" ? (mockCheck(chain) ?? classic(chain)) : undefined) ?? [];
}

/** A `throw` in a callback is usually what the test feeds to the product. */
function isFailingThrow(code: Code): boolean {
  if (code.above(({ type }) => type === "object_creation_expression")) return false;
  if (/Assertion/.test(code.text)) return true;
  const fn = functionAround(code);
  return guardsOf(code, fn).length > 0 && !fn?.above((outer) => outer.kind === "function" && !!functionAround(outer));
}

function failureAt(code: Code): Claim[] {
  const [guard] = guardsOf(code, functionAround(code));
  if (guard) return claimsOfCondition(guard.condition, !guard.holds);
  return [{ ...claimOf("throws", false, undefined), strength: TRUTHY }];
}

const ASSERTER = /^(assert|require|Assert|Assertions|strict|Require)$/;
const RUNNER_MATCHER =
  /^(is|not|true|false|truthy|falsy|ok|equal|same|deepEqual|strictEqual|throws(Async)?|regex|(Not)?(Equal|Nil|Empty|Contains)|True|False|NoError|Len)$/;

/** `assertEqual(a, b)`, `assert.equal(a, b)`, `assert_eq!(a, b)`, `pytest.raises(E)`, `mock.assert_called_with(a)`. */
function classic(chain: Link[]): Claim[] | undefined {
  const { name, args: given = [], code } = chain.at(-1) as Link;
  const owner = chain.at(-2)?.name ?? "";
  const isOwned =
    ASSERTER.test(owner) ||
    (chain.length === 2 && /^(t|s|suite)$/.test(owner) && RUNNER_MATCHER.test(name)) ||
    (/^(pytest|)$/.test(owner) && /^(raises|warns|(deep)?[sS]trictEqual|deepEqual|eqnice!)$/.test(name));
  if (!isOwned && !/^(debug_|prop_)?assert/.test(name)) return undefined;
  const args =
    code.language === "go" && /^(t|tb|b|\w+\.T\(\))$/.test(given[0]?.text ?? "") ? given.slice(1) : [...given];

  const isPlain = /^((debug_|prop_)?assert!?|strict)$/.test(name);
  const { relation, negated } = isPlain ? { relation: "truthy" as const, negated: false } : matcherNamed(name);
  if (relation === "unknown" || (isPlain && args.length === 0)) return undefined;
  if (/^assert_.*(called|awaited)/.test(name)) return [claimOf(relation, negated, chain.at(-2)?.code, args)];
  const operands = /^(truthy|falsy|present)$/.test(relation) ? 1 : 2;
  // JUnit 4 puts the message first.
  if (code.language === "java" && args.length > operands && isMessage(args[0]) && !isMessage(args.at(-1))) args.shift();
  const [first, second, ...rest] = args;
  if (!first) return [claimOf("unknown", false, undefined)];
  if (relation === "truthy") return claimsOfCondition(first, !negated);
  if (operands === 1) return [claimOf(relation, negated, first)];
  if (relation === "throws") return [thrown(args, negated, code)];
  if (!second) return [claimOf(relation, negated, first)];

  const isExpectedFirst = /^(java|go)$/.test(code.language) ? /^(equal|near|type)$/.test(relation) : /In$/.test(name);
  const [actual, expected] = isExpectedFirst && !isLiteral(second) ? [second, first] : [first, second];
  const hasDelta = code.language === "java" && relation === "equal" && !!numberIn(rest[0]);
  return [
    claimOf(hasDelta ? "near" : relation, negated, actual, [
      expected,
      ...(hasDelta || relation === "near" ? rest : []),
    ]),
  ];
}

function isMessage(arg: Code | undefined): boolean {
  return !!arg?.text.startsWith('"');
}

function thrown(args: Code[], negated: boolean, call: Code): Claim {
  const isGo = call.language === "go";
  const action = isGo ? args[0] : args.find((arg) => arg.kind === "function");
  const details = args.filter((arg) => arg !== action);
  const claim = claimOf("throws", negated, undefined, isGo && /^Errorf?$/.test(lastName(call)) ? [] : details);
  const block =
    holderOf(call)?.type === "with_item" ? call.above((outer) => outer.type === "with_statement") : undefined;
  return {
    ...claim,
    subject: (action ?? block?.field("body"))?.plain ?? "",
    ...(negated ? { strength: PRESENT } : {}),
  };
}
