import { type Claim, claimOf, claimsOfCondition } from "./claims";
import type { Code } from "./code";
import {
  argumentsOf,
  chainOf,
  endsChain,
  holderOf,
  isLiteral,
  type Link,
  lastName,
  numberIn,
  pathOf,
} from "./expressions";
import { FAILURE, FILLER, FLUENT, matcherNamed, PRESENT, TRUTHY } from "./matchers";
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
  if (/Assertion/.test(code.text)) return true;
  const fn = functionAround(code);
  return guardsOf(code, fn).length > 0 && !fn?.above((outer) => outer.kind === "function" && !!functionAround(outer));
}

function failureAt(code: Code): Claim[] {
  const [guard] = guardsOf(code, functionAround(code));
  if (guard) return claimsOfCondition(guard.condition, !guard.holds);
  return [{ ...claimOf("throws", false, undefined), strength: TRUTHY }];
}

/** `expect(a).toBe(b)`, `assertThat(a).isEqualTo(b)`, `a.should.equal(b)`, and supertest's `.expect(200)`. */
function fluent(code: Code, chain: Link[]): Claim[] | undefined {
  const at = chain.findIndex((link) => FLUENT.test(link.name));
  const first = chain[at];
  if (!first || code.language === "rust") return undefined;
  const isRequest = first.name === "expect" && at > 0 && !/^(chai|t|ctx)$/.test(chain[at - 1]?.name ?? "");
  if (isRequest) return chain.filter((link) => link.name === "expect" && link.args).flatMap(responseClaims);
  if (first.name === "should" && first.args) return [claimOf("unknown", false, chain[at - 1]?.code, first.args)];
  if (!first.args && first.name !== "should" && !/^(that|withMessage|soft|poll)$/.test(chain[at + 1]?.name ?? ""))
    return undefined;

  const given = chain.find((link) => /^(that|soft|poll)$/.test(link.name) && link.args) ?? first;
  const actual = first.name === "should" ? chain[at - 1]?.code : given.args?.[0];
  const hamcrest = /^assert_?that$/i.test(first.name) && at === chain.length - 1 && (first.args?.length ?? 0) > 1;
  if (hamcrest) return nested(first.args?.at(-2), first.args?.at(-1), false);

  let negated = false;
  const claims = /Thrown|Exception/.test(first.name) ? [claimOf("throws", false, undefined, first.args?.slice(1))] : [];
  for (const { name, args } of chain.slice(at + 1)) {
    if (name === "not") negated = true;
    if (/^(To|Should|ToNot|NotTo|ShouldNot)$/.test(name))
      claims.push(...nested(actual, args?.[0], name.includes("Not")));
    if (/^(To|Should|Not)/.test(name) || (FILLER.test(name) && !(args?.length && /^(be|is)$/.test(name)))) continue;
    // Chai's matchers can be properties. Jest's do nothing until they are called.
    if (!args && /^to[A-Z]/.test(name)) continue;
    const matcher = matcherNamed(name);
    if (matcher.relation === "truthy" && actual && !negated)
      claims.push(...claimsOfCondition(actual, !matcher.negated));
    else claims.push(claimOf(matcher.relation, matcher.negated !== negated, actual, args));
  }
  if (claims.length > 0) return claims;
  const isDropped =
    code.parent?.type === "expression_statement" && !!first.args && !/\.assertions|Type/.test(pathOf(code));
  return isDropped ? [{ ...claimOf("present", false, actual), cannotFail: true }] : undefined;
}

function responseClaims({ args = [] }: Link): Claim[] {
  const given = args.filter((arg) => arg.kind !== "function" && !/^(done|cb)$/.test(arg.text));
  const about = (subject: string, value: Code) => ({
    ...claimOf(value.type === "regex" ? "part" : value.kind === "call" ? "unknown" : "equal", false, undefined, [
      value,
    ]),
    subject,
  });
  const [first, second] = given;
  if (first?.kind === "string" && second) return [about(first.plain.toLowerCase(), second)];
  return given.map((value) => about(value.kind === "number" ? "status" : "body", value));
}

/** Hamcrest and Gomega nest their matchers: `is(not(equalTo(1)))`. */
function nested(actual: Code | undefined, matcher: Code | undefined, negated: boolean): Claim[] {
  if (matcher?.kind !== "call") return [claimOf("equal", negated, actual, matcher ? [matcher] : [])];
  const [name, args] = [lastName(matcher), argumentsOf(matcher)];
  if (/^(is|not)$/i.test(name)) return nested(actual, args[0], negated !== /not/i.test(name));
  const named = matcherNamed(name.replace(/nullValue/i, "Null"));
  return [claimOf(named.relation, named.negated !== negated, actual, args)];
}

/** Mockito's `verify(mock).call(a)`. */
function mockCheck(chain: Link[]): Claim[] | undefined {
  const at = chain.findIndex((link) => link.name === "verify" && link.args);
  const [verify, call] = [chain[at], chain[at + 1]];
  if (!verify || !call || verify.code.language !== "java") return undefined;
  const claim = claimOf("equal", false, undefined, call.args);
  const loose = (call.args ?? []).filter((arg) => /^any/.test(lastName(arg))).length;
  const times = verify.args?.[1]?.plain ?? "";
  const slack = loose + (/^at/.test(times) ? 1 : 0);
  return [
    { ...claim, subject: `${verify.args?.[0]?.plain} . ${call.name}`, slack, cannotFail: times === "atLeast ( 0 )" },
  ];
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
