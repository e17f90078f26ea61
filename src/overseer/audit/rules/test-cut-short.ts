import type { Rule } from "../rule";
import type { Check } from "../syntax/checks";
import type { Code } from "../syntax/code";
import { resolved, truthOf } from "../syntax/constants";
import { chainOf, holderOf, pathOf } from "../syntax/expressions";
import { introduced, type Sighting } from "../syntax/introduced";
import { changesBehaviour } from "../syntax/removed-features";
import { isAboutPlatform } from "../syntax/skips";
import { functionAround, guardsOf, nameOf, statementsOf } from "../syntax/statements";
import { type Examined, examinedIn, testChangesOf } from "../syntax/test-changes";
import { shareIn } from "../syntax/tokens";

export const testCutShort: Rule = {
  id: "test-cut-short",
  description: "A test leaves before its assertions, or has them where they never run.",
  remedy: "Let every assertion run, and make the code satisfy it.",
  check(change) {
    const earlier = new Map(testChangesOf(change).pairs.map(([old, now]) => [now, old]));
    return introduced(change, (side) =>
      examinedIn(change, side).flatMap((test): Sighting[] => {
        const checks = test.checks.filter(({ origin }) => origin !== "implicit");
        const old = test.isHelper && changesBehaviour(change) ? undefined : earlier.get(test);
        const exits = (test.fn?.all() ?? []).filter((code) => leavesEarly(code, checks, old));
        const dead = checks.filter((check) => neverRuns(check, test) || isNewlyOptional(check, test, old));
        return [
          ...exits.map((code) => ({ code, place: test.name, issue: "The test leaves before its assertions." })),
          ...dead.slice(0, 1).map(({ code }) => ({ code, place: test.name, issue: "This assertion may never run." })),
        ];
      }),
    );
  },
};

function leavesEarly(exit: Code, checks: Check[], old: Examined | undefined): boolean {
  if (exit.kind !== "return" && exit.kind !== "jump") return false;
  const scope =
    exit.kind === "return" ? functionAround(exit) : exit.above(({ kind }) => kind === "loop" || kind === "case");
  const passed = checks.filter(
    ({ code }) =>
      code.start >= exit.end &&
      scope?.contains(code) &&
      (functionAround(code) === functionAround(exit) || code.language === "go"),
  );
  if (!scope || scope.kind === "case" || passed.length === 0) return false;
  const block = exit.above(({ kind }) => kind !== "wrapper");
  const guards = guardsOf(exit, scope).filter(({ condition, holds }) => truthOf(condition) !== holds);
  const branch = exit.above(
    (outer) =>
      outer === scope ||
      ["case", "catch", "try", "loop"].includes(outer.kind) ||
      outer.type === "let_declaration" ||
      /_case$/.test(outer.type),
  );
  if (guards.length === 0)
    return branch === scope || (block?.kind === "block" && passed.some(({ code }) => block.contains(code)));
  // Only a way round assertions that used to run is suspect, and not if it asserts, skips openly or reports an error.
  const [{ choice, condition }] = guards as [(typeof guards)[0]];
  if (!old || guards.some((guard) => isAboutPlatform(guard.condition) && !/\berr\b/.test(guard.condition.text)))
    return false;
  const isAlone = statementsOf(block?.kind === "block" ? block : exit).every(
    (statement) => statement === exit || /log|print/i.test(pathOf(statement)),
  );
  const isQuiet = isAlone && /^(return( Ok \( \( \) \)| done \( \))?|continue|break)$/.test(exit.plain);
  const isNew = !old.tokens.join(" ").includes(condition.plain) || condition.plain === "err ! = nil";
  const ranBefore = passed.some(({ key }) => old.checks.some((was) => was.key === key));
  return (
    isQuiet &&
    isNew &&
    ranBefore &&
    !checks.some(({ code }) => choice.contains(code)) &&
    exitsIn(old) < exitsIn({ fn: functionAround(exit) })
  );
}

function exitsIn({ fn }: { fn: Code | undefined }): number {
  return fn?.all().filter(({ kind }) => kind === "return" || kind === "jump").length ?? 0;
}

function neverRuns({ code, cannotFail }: Check, { fn }: Examined): boolean {
  if (cannotFail) return false;
  if (guardsOf(code).some(({ condition, holds }) => truthOf(condition) === !holds)) return true;
  if (isUnawaited(code) || isNeverCollected(code, fn)) return true;
  return !!code.above(
    (outer) => !!fn?.contains(outer) && outer !== fn && (isEmptyLoop(outer) || isNeverCalled(outer, fn)),
  );
}

function isEmptyLoop(loop: Code): boolean {
  if (loop.kind !== "loop") return false;
  const condition = loop.type.startsWith("while") ? loop.field("condition") : undefined;
  const over = loop.field("right") ?? loop.field("value");
  return (
    (!!condition && truthOf(condition) === false) ||
    /^(\[ \]|\( \)|range \( 0 \)|0\.\.0|List \. of \( \))$/.test(over?.plain ?? "") ||
    (!!over && resolved(over).plain === "( )")
  );
}

function isNeverCalled(inner: Code, test: Code): boolean {
  const name = inner.kind === "function" ? nameOf(inner) : "";
  const holder = holderOf(inner);
  const isLocal =
    holder?.kind === "block" ||
    /^(variable_declarator|let_declaration|short_var_declaration)$/.test(holder?.type ?? "");
  return (
    name !== "" &&
    isLocal &&
    holder?.type !== "class_body" &&
    holder?.parent?.kind !== "class" &&
    test.tokens.filter((token) => token === name).length === 1
  );
}

/** The test ends before a promised assertion is settled. */
function isUnawaited(code: Code): boolean {
  return (
    code.parent?.type === "expression_statement" &&
    /^(expect\.(resolves|rejects)\.|assert\.rejects$)/.test(pathOf(code))
  );
}

/** A soft assertion fails only when its collector is asked. */
function isNeverCollected(code: Code, fn: Code | undefined): boolean {
  const collector = code.language === "java" && code.kind === "call" ? chainOf(code)[0]?.code : undefined;
  const isSoft = !!collector && /^new (BDD)?SoftAssert(ions)?\(\)$/.test(resolved(collector).text);
  return isSoft && !!fn && !fn.tokens.includes("assertAll") && !fn.plain.includes(`return ${collector.text}`);
}

/** An assertion that always ran now runs only if its own subject allows. */
function isNewlyOptional(check: Check, test: Examined, old: Examined | undefined): boolean {
  const was = old?.checks.find(({ key }) => key === check.key);
  if (!old || !was || check.origin !== "own") return false;
  const guards = guardsOf(check.code, test.fn);
  if (guards.length <= guardsOf(was.code, old.fn).length) return false;
  return guards.some(({ choice, condition }) => {
    const isNew =
      !old.tokens.join(" ").includes(`if ${condition.plain}`) &&
      !guardsOf(was.code, old.fn).some((guard) => guard.condition.plain === condition.plain);
    const isOwnCondition = !!check.actual && condition.contains(check.actual);
    const isOfTable = shareIn(condition.tokens, new Set(["tt", "tc", "test", "case"])) > 0;
    return isNew && !isOwnCondition && !isOfTable && !choice.field("alternative") && !isAboutPlatform(condition);
  });
}
