import { type Claim, claimOf, claimsOfCondition } from "./claims";
import type { Code } from "./code";
import { argumentsOf, chainOf, type Link, lastName, pathOf } from "./expressions";
import { FILLER, FLUENT, matcherNamed } from "./matchers";

/** `expect(a).toBe(b)`, `assertThat(a).isEqualTo(b)`, `a.should.equal(b)`, and supertest's `.expect(200)`. */
export function fluent(code: Code, chain: Link[]): Claim[] | undefined {
  const matchers = chain.flatMap((link) => (link.name === "andExpect" && link.args) || []);
  if (matchers.length > 0)
    return matchers.map((matcher) => claimOf("equal", false, chainOf(matcher)[0]?.code, [matcher]));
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
export function mockCheck(chain: Link[]): Claim[] | undefined {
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
