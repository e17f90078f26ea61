import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { LIMITS } from "../overseer/base/limits";
import type { Problems } from "../overseer/sessions/session";

/** The editor does not say which task a problem came from, so a task has those whose file name and message it printed. */
export function problemsIn(output: string): Problems {
  const printed = stripVTControlCharacters(output);
  // A language server and a problem matcher often report the same one.
  const found = new Map<string, Problems["first"][number]>();
  for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
    if (diagnostics.length === 0 || !printed.includes(posix.basename(uri.path))) continue;
    const file = vscode.workspace.asRelativePath(uri);
    for (const { severity, range, message: whole } of diagnostics) {
      const message = whole.split("\n", 1)[0]?.trim();
      if (severity > vscode.DiagnosticSeverity.Warning || !message || !printed.includes(message)) continue;
      const line = range.start.line + 1;
      const isError = severity === vscode.DiagnosticSeverity.Error;
      found.set(`${file}:${line}:${message}`, { severity: isError ? "error" : "warning", file, line, message });
    }
  }
  const errors = [...found.values()].filter(({ severity }) => severity === "error");
  const warnings = [...found.values()].filter(({ severity }) => severity === "warning");
  return {
    errors: errors.length,
    warnings: warnings.length,
    first: [...errors, ...warnings].slice(0, LIMITS.namedProblems),
  };
}
