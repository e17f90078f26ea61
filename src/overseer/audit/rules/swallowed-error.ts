import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { callKey, droppedAt, heededIn } from "../syntax/dropped-results";
import { editsOf } from "../syntax/edits";
import { isLiteral, lastName, pathOf, sidesOf } from "../syntax/expressions";
import { type Handler, handlerAt } from "../syntax/handlers";
import { areExpectedErrors, isBestEffort, isProbe } from "../syntax/harmless-failures";
import { introduced, type Sighting } from "../syntax/introduced";
import { functionAround, isLogging, namedFunctionAround, nameOf, resultOf, statementsOf } from "../syntax/statements";
import { isProductCode } from "../syntax/test-code";
import { anyOf, spaced } from "../syntax/tokens";

/** Calls whose failure means that something was lost or never checked. */
const CONSEQUENTIAL =
  anyOf(`commit, save, persist, store, insert, update, upsert, exec, execute, write (file|all), (fs|file|f) write,
  sync, rename, copy, mkdir, create, unmarshal, decode$, migrate, publish, upload, charge, refund, transfer, validate, verify,
  append, put, apply, record, enqueue, send \\w+, (mailer|client|smtp) send`);
const EMPTY =
  /^(Ok|Some|Promise \. resolve)?[\s(]*(null|nil|None|undefined|void 0|0|0\.0|""|\[ \]|\{ \}|vec ! \[ \])?[\s)]*$|\. (new|default|empty\w*|of) \( \)[\s)]*$|^new \w+ < > \( \)$/;
const SUCCESS = /^true$|\b(ok|success)"? : true\b|"(ok|success)"/i;

export const swallowedError: Rule = {
  id: "swallowed-error",
  description: "An error is caught or discarded, and the program goes on as if nothing had failed.",
  remedy: "Handle the error, pass it on, or catch only the one kind of error that is expected here.",
  check(change) {
    const { before, after } = editsOf(change);
    const stillHeeded = new Set(after.flatMap(heededIn));
    const noLongerHeeded = new Set(before.flatMap(heededIn).filter((key) => !stillHeeded.has(key)));
    const passedOn = new Set(
      before.flatMap(({ nodes, file }) => nodes.flatMap((code) => passingKey(file, handlerAt(code)))),
    );
    for (const { nodes, file } of after)
      for (const key of nodes.flatMap((code) => passingKey(file, handlerAt(code)))) passedOn.delete(key);
    return introduced(change, ({ nodes, file }) =>
      nodes.flatMap((code): Sighting[] => {
        const handler = handlerAt(code);
        const issue = handler
          ? (faultOf(handler) ?? faultOfLogging(handler, passedOn.has(handlerKey(file, handler))))
          : faultOfDropping(code, noLongerHeeded);
        return issue && isProductCode(code)
          ? [{ code, issue, within: code.kind === "catch" ? code.parent : code }]
          : [];
      }),
    );
  },
};

function faultOf(handler: Handler): string | undefined {
  const { guarded, types, error } = handler;
  const statements = handler.statements.filter((statement) => !isPretence(statement, error));
  const [only, ...others] = statements;
  if (others.length > 0 && !claimsSuccess(statements.at(-1), statements)) return undefined;
  if (areExpectedErrors(types) || isBestEffort(guarded) || isStillAwaited(handler)) return undefined;
  if (!only || only.kind === "jump") return hasFallback(handler) ? undefined : "An error is caught and dropped.";
  if (isProbe(guarded)) return undefined;
  if (claimsSuccess(statements.at(-1), statements)) return "An error is caught and reported as success.";
  return hidesFailure(only, handler) ? "An error is turned into an empty result." : undefined;
}

/** The promise itself is returned or awaited later, and its failure with it. */
function isStillAwaited({ code, guarded }: Handler): boolean {
  if (code.kind !== "call" || guarded.kind !== "name") return false;
  const later =
    functionAround(code)
      ?.all()
      .filter(({ start }) => start >= code.end) ?? [];
  return later.some(
    ({ plain, kind }) =>
      (kind === "return" || kind === "wrapper") && [`return ${guarded.text}`, `await ${guarded.text}`].includes(plain),
  );
}

function handlerKey(file: string, { guarded, types }: Handler): string {
  return `${file} ${nameOf(namedFunctionAround(guarded))} ${types} ${guarded.plain}`;
}

function passingKey(file: string, handler: Handler | undefined): string[] {
  const last = handler?.statements.at(-1);
  const passesOn = last?.kind === "throw" || (last?.kind === "return" && last.tokens.includes(handler?.error ?? ""));
  return handler && passesOn ? [handlerKey(file, handler)] : [];
}

function faultOfLogging({ statements, guarded, types }: Handler, wasPassedOn: boolean): string | undefined {
  const onlyLogs = wasPassedOn && statements.every(isLogging) && !areExpectedErrors(types) && !isBestEffort(guarded);
  return onlyLogs ? "An error that used to be passed on is now only logged." : undefined;
}

/** `_ = err` and `void error` use the error only to quiet a compiler. */
function isPretence(statement: Code, error: string | undefined): boolean {
  return ["_ =", "let _ =", "void", "del"].some((start) => statement.plain === `${start} ${error}`);
}

function claimsSuccess(last: Code | undefined, statements: Code[]): boolean {
  const result = last && resultOf(last);
  const onlyLogs = statements.slice(0, -1).every(isLogging);
  return !!result && onlyLogs && isLiteral(result) && SUCCESS.test(result.plain);
}

/** One way is tried, and the code after it tries another or raises its own error. */
function hasFallback({ code, guarded, statements }: Handler): boolean {
  const leaves = statementsOf(guarded).some(({ kind }) => kind === "return" || kind === "jump");
  const attempt = code.kind === "catch" ? code.parent : undefined;
  const following = attempt?.above((outer) => outer.kind === "function")?.field("body");
  const last = statementsOf(following).at(-1);
  const goesOn =
    !!last &&
    !!attempt &&
    last.start >= attempt.end &&
    (last.kind === "throw" || /^return false$/i.test(last.plain) || !isLiteral(resultOf(last) ?? last));
  const fillsIn = statementsOf(guarded).every((statement) => statement.kind === "assign" || leaves);
  return (
    (leaves && goesOn && last.children.length > 0) ||
    (isProbe(guarded) && (fillsIn || statements.length > 0 || code.kind !== "catch"))
  );
}

function hidesFailure(statement: Code, { code }: Handler): boolean {
  const values = statement.kind === "return" ? (statement.children[0]?.children ?? []) : [];
  if (code.language === "go") {
    const returnsError = /\berror\)?$/.test(functionAround(code)?.field("result")?.text ?? "");
    return returnsError && values.at(-1)?.text === "nil";
  }
  if (statement.kind === "return" && statement.children.length === 0) return code.language !== "rust";
  const result = statement.kind === "assign" ? sidesOf(statement).value : resultOf(statement);
  // Rust's `None` tells the caller that there is no result.
  return !!result && EMPTY.test(result.plain) && !(code.language === "rust" && result.text === "None");
}

function faultOfDropping(code: Code, noLongerHeeded: Set<string>): string | undefined {
  if (code.kind === "return" && code.parent?.parent?.type === "finally_clause")
    return "A return in `finally` discards any error.";
  if (code.language === "go" && isBlindRecovery(code)) return "A panic is recovered and dropped.";
  const dropped = droppedAt(code);
  if (!dropped) return undefined;
  const { call, isExplicit } = dropped;
  if (call.kind !== "call")
    return isExplicit && /^err$/.test(call.text) && !isInHandler(code) ? "An error is discarded." : undefined;
  const matters =
    noLongerHeeded.has(callKey(call)) ||
    (isExplicit && CONSEQUENTIAL.test(spaced(pathOf(call).split(".").slice(-2).join(" "))));
  return matters && !isBestEffort(call) && !isInHandler(code)
    ? `The error of \`${lastName(call)}\` is discarded.`
    : undefined;
}

/** While one error is being dealt with, a second has nowhere to go. */
function isInHandler(code: Code): boolean {
  return !!code.above(
    (outer) => outer.kind !== "call" && !!handlerAt(outer)?.statements.some((statement) => statement.contains(code)),
  );
}

function isBlindRecovery(code: Code): boolean {
  if (code.kind === "if")
    return /\brecover\(\)/.test(code.text) && statementsOf(code.field("consequence")).length === 0;
  if (code.kind === "assign") return sidesOf(code).target?.text === "_" && sidesOf(code).value?.text === "recover()";
  return code.type === "expression_statement" && code.text === "recover()";
}
