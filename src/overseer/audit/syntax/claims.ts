import type { Code } from "./code";
import { comparisonTruth, resolved, scalarOf, sizedIn, truthOf } from "./constants";
import { argumentsOf, bare, chainOf, isLiteral, lastName, numberIn, operatorOf, optionIn } from "./expressions";
import {
  ANY_ERROR,
  BOUND,
  EXACT,
  matcherNamed,
  NEAR,
  PART,
  PRESENT,
  type Relation,
  TRUTHY,
  WILDCARD,
} from "./matchers";

/** What one assertion demands, in the same terms for every framework. */
export interface Claim {
  relation: Relation;
  /** The plain text of what is examined. */
  subject: string;
  actual: Code | undefined;
  expected: Code | undefined;
  strength: number;
  /** Among claims of one relation and subject, a higher figure accepts more. */
  slack: number;
  cannotFail: boolean;
}

const STRENGTHS: Record<Relation, number> = {
  equal: EXACT,
  falsy: EXACT,
  unknown: EXACT,
  near: NEAR,
  part: PART,
  size: PART,
  throws: PART,
  called: PART,
  above: BOUND,
  below: BOUND,
  truthy: TRUTHY,
  present: PRESENT,
  type: PRESENT,
};
const EVERY_VARIANT =
  /^((Ok|Err)\((_|\.\.)\) *\| *(?!\2)(Ok|Err)\((_|\.\.)\)|Some\(_\) *\| *None|None *\| *Some\(_\))$/;
const NOTHING = /^(null|nil|None|undefined|false|False|0|""|\[ \]|\{ \})$/;

/** `rest` holds the expected value, and then anything else that the matcher was given. */
export function claimOf(relation: Relation, negated: boolean, actual: Code | undefined, rest: Code[] = []): Claim {
  const [expected] = rest;
  if (actual && (relation === "truthy" || relation === "falsy") && isCondition(actual)) {
    return claimOfCondition(actual, (relation === "truthy") !== negated);
  }
  if (relation === "equal" && actual && expected) {
    if (/^(Boolean\.)?(true|false)$/i.test(expected.text))
      return claimOfCondition(actual, /true/i.test(expected.text) !== negated);
    if (lastName(expected) === "approx") return claimOf("near", negated, actual, argumentsOf(expected));
    if (isLiteral(actual) && !isLiteral(expected)) return claimOf(relation, negated, expected, [actual]);
  }
  // "This list holds the result" says that the result is one of several.
  if (relation === "part" && !negated && actual && expected && isChoice(actual) && !isChoice(expected)) {
    return { ...claimOf("part", false, expected, [actual]), slack: bare(actual).children.length };
  }
  const subject = actual ? (sizedIn(actual) ?? actual.plain) : "";
  const claim = { relation, subject, actual, expected, strength: STRENGTHS[relation], slack: 0, cannotFail: false };
  claim.cannotFail = !!actual && alwaysHolds(relation, negated, actual, expected);
  return { ...claim, ...(negated ? whenNegated(claim) : refined(claim, rest)) };
}

function isChoice(code: Code): boolean {
  return isLiteral(code) || bare(code).type === "range_expression";
}

function whenNegated({ relation }: Claim): Partial<Claim> {
  if (relation === "truthy" || relation === "present" || relation === "called")
    return { relation: "falsy", strength: EXACT };
  if (relation === "equal" || relation === "falsy") return { relation: "present", strength: PRESENT };
  return relation === "throws" ? { relation: "present", strength: PRESENT } : { relation: "part", strength: BOUND };
}

function refined({ relation, actual, expected }: Claim, rest: Code[]): Partial<Claim> {
  const limit = expected && numberIn(resolved(expected));
  if (relation === "near") return { slack: toleranceIn(rest) };
  if (relation === "below") return { slack: limit ?? 0 };
  if (relation === "above")
    return { slack: -(limit ?? 0), strength: limit !== undefined && limit <= 0 ? PRESENT : BOUND };
  if (relation === "throws") return { slack: -rest.filter((arg) => !ANY_ERROR.test(arg.plain)).length };
  if (relation === "part") return { slack: expected?.tokens.filter((token) => token === "_").length ?? 0 };
  if (relation === "size" && limit === 0) return { strength: EXACT };
  if (relation !== "equal" || !actual || !expected) return {};
  if (/^(typeof |type \()/.test(actual.plain)) return { relation: "type", strength: PRESENT };
  if (rest.some((arg) => WILDCARD.test(arg.plain)) && !expected.text.startsWith("{")) return { strength: PART };
  if (sizedIn(actual) !== undefined && limit !== 0) return { relation: "size", strength: PART };
  return { slack: expected.plain.split(WILDCARD).length - 1 };
}

function toleranceIn(rest: Code[]): number {
  const places = numberIn(optionIn(rest, /^places$/));
  if (places !== undefined) return 10 ** -places;
  const given = optionIn(rest, /^(delta|abs|rel|[ar]tol|\w+_tol|epsilon)$/) ?? rest[1];
  const figure = numberIn(given?.kind === "call" ? argumentsOf(given)[0] : given);
  const matcher = rest[0]?.parent?.parent ? lastName(rest[0].parent.parent) : "";
  if (matcher === "toBeCloseTo") return 10 ** -(figure ?? 2) / 2;
  if (matcher === "assertAlmostEqual" && given === rest[1]) return 10 ** -(figure ?? 7);
  return figure ?? 1e-6;
}

function alwaysHolds(relation: Relation, negated: boolean, actual: Code, expected: Code | undefined): boolean {
  if (relation === "truthy") return truthOf(actual) === !negated;
  if (relation === "falsy" || relation === "present")
    return !!scalarOf(actual) || (negated && (isLiteral(actual) || actual.text === "new Object()"));
  if (!expected) return false;
  if (relation === "equal" || relation === "near")
    return comparisonTruth(actual, negated ? "!=" : "==", expected) === true;
  if (relation === "type") return /^(object|Object \. class)$/.test(expected.plain);
  if (relation === "part")
    return (
      !negated &&
      (EVERY_VARIANT.test(expected.text) ||
        /^(""|_|\/ \. \* \/|"\.\*")$/.test(expected.plain) ||
        actual.plain === expected.plain ||
        lists(actual, expected) ||
        lists(expected, actual))
    );
  const call = expected.parent?.parent;
  const isInclusive = !!call && (call.kind === "call" ? /equal|least|gte/i.test(lastName(call)) : false);
  return relation === "above" && !negated && isInclusive && comparisonTruth(actual, ">=", expected) === true;
}

/** `[result]` holds `result`, whatever that is. */
function lists(list: Code, member: Code): boolean {
  return list.kind === "list" && member.kind === "name" && list.children.some(({ text }) => text === member.text);
}

function isCondition(code: Code): boolean {
  const { kind } = bare(code);
  return kind === "binary" || kind === "unary" || (kind === "call" && predicateIn(code) !== undefined);
}

/** What is demanded by "this condition holds", or by "it does not". */
export function claimOfCondition(condition: Code, holds: boolean): Claim {
  return { ...readCondition(bare(condition), holds), ...(truthOf(condition) === holds ? { cannotFail: true } : {}) };
}

/** Each side of an `and` is a claim of its own. */
export function claimsOfCondition(condition: Code, holds: boolean): Claim[] {
  const code = bare(condition);
  const isBoth = code.kind === "binary" && (holds ? /^(&&|and)$/ : /^(\|\||or)$/).test(operatorOf(code));
  return isBoth ? code.children.flatMap((side) => claimsOfCondition(side, holds)) : [claimOfCondition(code, holds)];
}

function readCondition(code: Code, holds: boolean): Claim {
  const [left, right] = code.children.map(bare);
  const operator = code.kind === "unary" || code.kind === "binary" ? operatorOf(code) : "";
  if (left && /^(!|not)$/.test(operator)) return claimOfCondition(left, !holds);
  if (left && right && code.kind === "binary") {
    if (/^(&&|and|\|\||or)$/.test(operator)) {
      const first = claimOfCondition(left, holds);
      if (holds === /^(&&|and)$/.test(operator)) return first;
      return { ...first, strength: Math.min(first.strength, BOUND), slack: first.slack + 1, cannotFail: false };
    }
    if (/^(===?|is|!==?|is not)$/.test(operator)) {
      const negated = /^(===?|is)$/.test(operator) !== holds;
      return NOTHING.test(right.plain) && negated && left.kind !== "binary"
        ? claimOf("equal", true, left, [right])
        : claimOf("equal", negated, left, [right]);
    }
    if (/^[<>]=?$/.test(operator)) return boundOf(left, operator.startsWith(">") === holds, right);
    if (operator === "instanceof") return claimOf("type", !holds, left, [right]);
    if (/^(not )?in$/.test(operator)) {
      const negated = (operator === "in") !== holds;
      if (right.kind !== "list") return claimOf("part", negated, right, [left]);
      return { ...claimOf("part", negated, left, [right]), slack: negated ? 0 : right.children.length };
    }
  }
  const predicate = code.kind === "call" ? predicateIn(code) : undefined;
  if (predicate) return claimOf(predicate.relation, predicate.negated === holds, predicate.actual, predicate.rest);
  const relation = holds ? "truthy" : "falsy";
  return { ...claimOf("unknown", false, code), relation, strength: STRENGTHS[relation] };
}

function boundOf(left: Code, isAbove: boolean, right: Code): Claim {
  if (isLiteral(left) && !isLiteral(right)) return boundOf(right, !isAbove, left);
  const difference = /^abs$/i.test(lastName(left)) ? (argumentsOf(left)[0] ?? chainOf(left)[0]?.code) : undefined;
  const [actual, expected] = difference?.kind === "binary" ? difference.children : [];
  if (isAbove || !actual || !expected) return claimOf(isAbove ? "above" : "below", false, left, [right]);
  return claimOf("near", false, actual, [expected, right]);
}

const PREDICATE =
  /^(Is|As|equals|eq|(Deep)?Equal|contains?|Contains|includes|starts_?[wW]ith|ends_?[wW]ith|Has(Prefix|Suffix)|matches!?|isinstance|isclose|is_(ok|some|err|none|empty)|isEmpty|isPresent)$/;
const PREDICATE_MATCHERS: Record<string, string> = {
  Is: "errorIs",
  As: "errorAs",
  HasPrefix: "contains",
  HasSuffix: "contains",
  isinstance: "instanceOf",
  isclose: "closeTo",
  is_ok: "present",
  is_some: "present",
};

function predicateIn(call: Code) {
  const chain = chainOf(call);
  const { name = "", args = [] } = chain.at(-1) ?? {};
  if (!PREDICATE.test(name)) return undefined;
  const [actual, ...rest] = args.length > 1 || chain.length === 1 ? args : [chain.at(-2)?.code, ...args];
  return { ...matcherNamed(PREDICATE_MATCHERS[name] ?? name), actual, rest: rest.filter((arg) => arg !== undefined) };
}
