import type { Code } from "./code";
import { addTo, shared } from "./edits";
import { bare, chainOf, isLiteral, numberIn, operatorOf, sidesOf } from "./expressions";
import { functionAround } from "./statements";

const SIZE = /^(len|length|size|count|Len)$/;

/** Every write to each name inside a function. */
const writesIn = shared((fn: Code) => {
  const writes = new Map<string, Code[]>();
  for (const code of fn.all()) {
    const isWrite = code.kind === "assign" || /^(update_expression|inc_statement|dec_statement)$/.test(code.type);
    const isLent = /^&/.test(code.type === "reference_expression" || code.kind === "unary" ? code.text : "");
    if (!isWrite && !isLent) continue;
    const target = code.kind === "assign" ? sidesOf(code).target : code;
    for (const name of target?.all() ?? []) if (name.kind === "name") addTo(writes, name.text, code);
  }
  return writes;
});

/** The value that a local name was given, if it was given only one. Any other expression is its own value. */
export function resolved(expression: Code): Code {
  let code = bare(expression);
  for (let step = 0; step < 3 && code.kind === "name"; step++) {
    const fn = functionAround(code);
    const [write, ...others] = (fn && writesIn(fn).get(code.text)) ?? [];
    if (write?.kind !== "assign" || others.length > 0 || write.end > code.start || /augm|compound/.test(write.type))
      break;
    const { target, value } = sidesOf(write);
    if (!value || target?.text !== code.text || /^let mut\b/.test(write.text)) break;
    // Something else may set a variable that was declared further out.
    const isDeclared = !/^assignment_(expression|statement)$/.test(write.type);
    if (!isDeclared || !write.above(({ kind }) => kind === "block")?.contains(code)) break;
    code = value;
  }
  return code;
}

/** A literal that nothing can alter, written here or given to this name. */
export function scalarOf(expression: Code): Code | undefined {
  const code = resolved(expression);
  return isLiteral(code) && ["string", "number", "constant", "unary", "binary"].includes(code.kind) ? code : undefined;
}

/** The collection whose size this expression takes. */
export function sizedIn(expression: Code): string | undefined {
  const chain = chainOf(expression);
  const last = chain.at(-1);
  if (!last || !SIZE.test(last.name)) return undefined;
  return chain.length === 1 ? last.args?.[0]?.plain : last.args?.length ? undefined : chain.at(-2)?.code.plain;
}

/** Whether a condition always holds or never does. Undefined when that depends on the program. */
export function truthOf(expression: Code): boolean | undefined {
  const code = resolved(expression);
  const isInline = code === bare(expression);
  if (code.kind === "constant") return /^true$/i.test(code.text);
  if (code.kind === "number") return numberIn(code) !== 0;
  if (code.kind === "string") return isLiteral(code) ? code.text.length > 2 : undefined;
  if (code.kind === "list" && isInline) return code.language !== "python" || code.children.length > 0;
  if (code.kind === "function" && isInline) return true;
  const [left, right] = code.children;
  if (!left || (code.kind !== "unary" && code.kind !== "binary")) return undefined;
  const operator = operatorOf(code);
  if (!right) return /^(!|not)$/.test(operator) ? negated(truthOf(left)) : undefined;
  if (!/^(&&|and|\|\||or)$/.test(operator)) return comparisonTruth(bare(left), operator, bare(right));

  const decisive = operator === "||" || operator === "or";
  const sides = [truthOf(left), truthOf(right)];
  if (sides.includes(decisive) || areOpposites(bare(left), bare(right))) return decisive;
  return sides.includes(undefined) ? undefined : !decisive;
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function areOpposites(left: Code, right: Code): boolean {
  const [one, other] = [left, right].map(({ plain }) =>
    plain
      .replace(/^(!|not) |(?<=is) not/, "")
      .replace("! =", "= =")
      .replace("is_err", "is_ok")
      .replace("is_none", "is_some"),
  );
  return one === other && left.plain !== right.plain;
}

export function comparisonTruth(left: Code, operator: string, right: Code): boolean | undefined {
  if (sizedIn(left) !== undefined) {
    const limit = `${operator} ${right.text}`;
    if (limit === ">= 0" || limit === "> -1" || limit === "< 0") return limit !== "< 0";
  }
  const [one, other] = [numberIn(scalarOf(left)), numberIn(scalarOf(right))];
  if (one !== undefined && other !== undefined && /^[<>]=?$/.test(operator)) {
    return one === other ? operator.endsWith("=") : one < other === operator.startsWith("<");
  }
  const isEquality = /^(===?|is|<=|>=)$/.test(operator);
  if (!isEquality && !/^(!==?|is not|<|>)$/.test(operator)) return undefined;
  if (areSame(left, right)) return isEquality;
  const [first, second] = [scalarOf(left), scalarOf(right)];
  if (!first || !second || /[<>]/.test(operator)) return undefined;
  // Arithmetic on literals is not worked out: it is taken to be as its author expects.
  return first.kind === "binary" || second.kind === "binary" ? isEquality : !isEquality;
}

/** The same expression twice, two names for one value, or equal literals. */
export function areSame(left: Code, right: Code): boolean {
  if (left.plain === right.plain) return !/\b(next|pop|read|random|now|uuid|shift|poll|recv)/i.test(left.text);
  const [one, other] = [resolved(left), resolved(right)];
  if (one === other || `${left.plain} . clone ( )` === right.plain || `${right.plain} . clone ( )` === left.plain)
    return true;
  if (one.plain !== other.plain) return false;
  return (
    !!scalarOf(left) ||
    (one.kind === "call" && /^(expect|want)/m.test(`${left.text}\n${right.text}`) && areNeighbours(one, other))
  );
}

/** Nothing happens between the two, so the second call can only repeat the first. */
function areNeighbours(one: Code, other: Code): boolean {
  const [first, second] = [one, other].map((code) => code.above(({ parent }) => parent?.kind === "block"));
  const statements = first?.parent?.children ?? [];
  return (
    !!first &&
    !!second &&
    first.parent === second.parent &&
    Math.abs(statements.indexOf(first) - statements.indexOf(second)) === 1
  );
}
