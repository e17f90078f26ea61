import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { pathOf } from "../syntax/expressions";
import { introduced, sightings } from "../syntax/introduced";

const CALLS: Record<string, RegExp> = {
  python:
    /^(breakpoint|(\w*db|debugpy|ptvsd|pytest|__import__)\.(set_trace|breakpoint|wait_for_client)|(\w+\.)*set_trace|IPython\.embed|code\.interact)$/,
  go: /^runtime\.Breakpoint$/,
  rust: /^((std\.)?dbg!|(\w+\.)*(intrinsics|arch)\.breakpoint)$/,
  java: /^(\w+\.)*Debug\.waitForDebugger$/,
  javascript: /^(page\.pause|cy\.(pause|debug)|browser\.debug|inspector\.waitForDebugger)$/,
};

export const debuggerStatement: Rule = {
  id: "debugger",
  description: "A statement that stops in a debugger is left in the code.",
  remedy: "Take the statement out.",
  check: (change) =>
    introduced(change, ({ nodes }) => sightings(nodes, (code) => stops(code) && "A debugger statement was left in.")),
};

function stops(code: Code): boolean {
  if (code.kind !== "call") return code.type === "debugger_statement";
  // `breakpoint(width)` is somebody's own function.
  if (/^breakpoint\([^)]/.test(code.text)) return false;
  return CALLS[code.language === "typescript" ? "javascript" : code.language]?.test(pathOf(code)) ?? false;
}
