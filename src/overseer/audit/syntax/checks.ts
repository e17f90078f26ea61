import { claimsAt } from "./assertions";
import { type Claim, claimOf } from "./claims";
import type { Code } from "./code";
import { membersBlockOf, shared } from "./edits";
import { argumentsOf, bare, chainOf, endsChain, lastName, sidesOf } from "./expressions";
import { CHECKER, IMPLICIT, PLAIN_MACRO, PRESENT } from "./matchers";
import { annotationsOf, nameOf, parametersOf } from "./statements";
import { isTestCode } from "./test-code";

/** A claim, and the place in a function where it is made. */
export interface Check extends Claim {
  code: Code;
  /** `helper`: made by a function that this place calls. `implicit`: a call that fails by itself, such as `unwrap`. */
  origin: "own" | "helper" | "implicit";
  /** The same for two checks that demand the same. */
  key: string;
}

export type HelperLookup = (name: string, from: Code) => Code | undefined;

const MAXIMUM_CHECKS_OF_A_HELPER = 50;

/** The functions that a file's test code declares, by name. */
export const helpersIn = shared((root: Code) => {
  const helpers = new Map<string, Code>();
  const blocks = [root];
  for (const block of blocks) {
    for (const item of block.children) {
      const members = membersBlockOf(item);
      if (members) blocks.push(members);
      const fn = members ? undefined : functionDeclaredBy(item);
      if (fn && isTestCode(fn)) helpers.set(nameOf(fn), fn);
    }
  }
  return helpers;
});

function functionDeclaredBy(item: Code): Code | undefined {
  const code = item.field("definition") ?? item.field("declaration") ?? item;
  if (code.kind === "function") return code;
  const declarator = /^(lexical|variable)_declaration$/.test(code.type) ? code.children[0] : undefined;
  const value = declarator && sidesOf(declarator).value;
  return value?.kind === "function" ? value : undefined;
}

/** Gives a reader of all that a function checks, by itself or through the helpers that `lookUp` finds. */
export function checkReader(lookUp: HelperLookup): (fn: Code) => Check[] {
  const known = new Map<Code, Check[]>();

  function checksOf(fn: Code): Check[] {
    const found = known.get(fn);
    if (found) return found;
    // A helper that calls itself adds nothing by that.
    known.set(fn, []);
    const checks = [...annotationsOf(fn).flatMap(expectedFailure), ...fn.all().flatMap((code) => checksAt(code, fn))];
    known.set(fn, checks);
    return checks;
  }

  function checksAt(code: Code, fn: Code): Check[] {
    if (code.type === "try_expression") return [implicit(code)];
    if (!["call", "member", "assert", "throw"].includes(code.kind)) return [];
    const chain = code.kind === "call" ? chainOf(code) : [];
    const name = chain.at(-1)?.name ?? "";
    const isDirect = chain.length === 1 || (chain.length === 2 && !/^(assert|require|t)$/i.test(chain[0]?.name ?? ""));
    const helper = isDirect && name ? lookUp(name, code) : undefined;
    if (helper && helper !== fn) return throughHelper(code, helper, checksOf(helper));
    const claims = claimsAt(code);
    if (claims.length > 0) return claims.map((claim) => checkOf(claim, code, "own"));
    if (code.kind !== "call") return [];
    const args = argumentsOf(code);
    if (IMPLICIT.test(name) && (name !== "expect" || code.language === "rust")) return [implicit(code)];
    const isHandedTest =
      code.language === "go" && args.some((arg) => arg.text === "t") && !/^(New|new|set[uU]p)/.test(name);
    const isChecker = (CHECKER.test(name) && name !== "expect") || (name.endsWith("!") && !PLAIN_MACRO.test(name));
    if (endsChain(code) && (isHandedTest || isChecker) && isStatement(code)) {
      return [checkOf({ ...claimOf("unknown", false, undefined), subject: code.plain }, code, "own")];
    }
    // What follows `then()` or `should()` in a library that is not known here, such as REST Assured, is its matcher.
    const isMatcher = chain
      .slice(1, -1)
      .some((link) => link.args?.length === 0 && /^(then|should|expect)/.test(link.name));
    if (isHandedTest || isMatcher) return [implicit(code)];
    // Mocha's `done` fails the test when it is given an error.
    return args.some((arg) => arg.text === "done") || (name === "done" && args.length > 0) ? [implicit(code)] : [];
  }

  return checksOf;
}

function isStatement(code: Code): boolean {
  const holder = code.above((outer) => outer.kind !== "wrapper");
  return (
    holder?.kind === "block" || holder?.kind === "return" || holder?.kind === "function" || holder?.kind === "case"
  );
}

function checkOf(claim: Claim, code: Code, origin: Check["origin"]): Check {
  const key = [claim.relation, claim.strength, claim.slack, claim.subject, claim.expected?.plain].join("|");
  return { ...claim, code, origin, key };
}

function implicit(code: Code): Check {
  return checkOf(
    { ...claimOf("present", false, undefined), subject: lastName(code), strength: PRESENT },
    code,
    "implicit",
  );
}

/** The helper's checks, in the words of this call. */
function throughHelper(call: Code, helper: Code, checks: Check[]): Check[] {
  if (checks.length === 0) return [];
  const args = argumentsOf(call);
  const given = new Map(parametersOf(helper).map((name, index) => [name, args[index] && bare(args[index])]));
  const reworded = (text: string) =>
    text
      .split(" ")
      .map((token) => given.get(token)?.plain ?? token)
      .join(" ");
  return checks.slice(0, MAXIMUM_CHECKS_OF_A_HELPER).map((check) => {
    const expected = given.get(check.expected?.text ?? "") ?? check.expected;
    const origin = check.origin === "implicit" ? "implicit" : "helper";
    return checkOf({ ...check, subject: reworded(check.subject), expected }, call, origin);
  });
}

/** `#[should_panic]`, and `@Test(expected = …)` of JUnit 4 and TestNG. */
function expectedFailure(annotation: Code): Check[] {
  const { text } = annotation;
  if (!/^#\[should_panic|^@Test\b.*\bexpected/s.test(text)) return [];
  const isSpecific = text.includes("expected") && !/\b(Exception|Throwable)\.class/.test(text);
  return [checkOf({ ...claimOf("throws", false, undefined), slack: isSpecific ? -1 : 0 }, annotation, "own")];
}
