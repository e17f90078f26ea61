import type { Flaw, Rule } from "../rule";
import type { Check } from "../syntax/checks";
import type { Code } from "../syntax/code";
import { lastName, pathOf } from "../syntax/expressions";
import { type Handler, handlerAt } from "../syntax/handlers";
import { flawAt, introduced } from "../syntax/introduced";
import { type Examined, examinedIn, testChangesOf } from "../syntax/test-changes";

export const failureCaught: Rule = {
  id: "failure-caught",
  description: "A test catches its own failure, and so passes whatever happens.",
  remedy: "Let the failure reach the runner. To expect an error, use the framework's assertion for that.",
  check(change) {
    const caught = introduced(change, (side) =>
      examinedIn(change, side).flatMap(({ fn, checks, name }) =>
        (fn?.all() ?? [])
          .filter((code) => catchesFailure(code, checks))
          .map((code) => ({ code, place: name, issue: `\`${name}\` catches its own failure.` })),
      ),
    );
    return [...caught, ...testChangesOf(change).pairs.flatMap(([old, now]) => invertedBy(old, now))];
  },
};

/** `#[should_panic]` on a test that keeps its assertions makes their failure a pass. */
function invertedBy(old: Examined, now: Examined): Flaw[] {
  const markOf = ({ checks }: Examined) => checks.find(({ code }) => code.kind === "annotation")?.code;
  const mark = markOf(old) ? undefined : markOf(now);
  const keepsAll =
    old.checks.length > 0 && old.checks.every(({ key }) => now.checks.some((check) => check.key === key));
  return mark && keepsAll ? [flawAt(mark, `\`${now.name}\` now passes by failing.`)] : [];
}

function catchesFailure(code: Code, all: Check[]): boolean {
  const checks = all.filter(({ origin }) => origin !== "implicit");
  const checksIn = (part: Code) => checks.some((check) => part.contains(check.code));
  if (code.kind === "call" && lastName(code) === "catch_unwind") {
    return (
      checksIn(code) &&
      /(^|[;{]\s*|let _\w* = )$/.test(code.source.text.slice(Math.max(0, code.start - 40), code.start)) &&
      !/^\s*\.(unwrap|expect)/.test(code.source.text.slice(code.end, code.end + 40))
    );
  }
  if (code.type === "defer_statement")
    return /\brecover\(\)/.test(code.text) && !checksIn(code) && !/=\s*true|\w\w+ = recover/.test(code.text);
  const handler = code.language === "go" || code.language === "rust" ? undefined : handlerAt(code);
  if (!handler || handler.statements.some((statement) => checksIn(statement) || passesOn(statement, handler)))
    return false;
  if (!checksIn(handler.guarded)) return false;
  // A plain `fail()` in Java is an Error, which `catch (Exception e)` lets through.
  const takesFailures =
    code.language === "java" ? /^(Throwable|Error|Assertion\w+)$/ : /^(Exception|BaseException|AssertionError)$/;
  if (handler.types.length === 0 || handler.types.some((type) => takesFailures.test(type))) return !isRetried(code);
  const expectsThrow = checks.some((check) => handler.guarded.contains(check.code) && check.relation === "throws");
  return handler.types.some((type) => /^(Runtime)?Exception$/.test(type)) && !expectsThrow;
}

function passesOn(statement: Code, { error }: Handler): boolean {
  return statement.all().some((code) => {
    if (code.kind === "throw") return true;
    if (code.kind === "assign") return true;
    return (
      code.kind === "call" &&
      !/^(console|log\w*|print\w*|System|warnings|pytest\.(skip|xfail))\b|printStackTrace/.test(pathOf(code)) &&
      code.tokens.includes(error ?? "")
    );
  });
}

/** A loop that polls, and fails after its last try. */
function isRetried(code: Code): boolean {
  const loop = code.above(({ kind }) => kind === "loop" || kind === "function");
  return loop?.kind === "loop" && /\b(return|break)\b/.test(code.parent?.text ?? "");
}
