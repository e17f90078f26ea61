import { constants } from "node:os";
import { audit } from "../overseer/audit/audit";
import { reportOf } from "../overseer/audit/notice";
import { sarifOf } from "../overseer/audit/sarif";
import { messageOf } from "../overseer/base/errors";
import { AUDIT_HELP, readAuditArguments } from "./audit-arguments";
import { print, printError, printJson } from "./output";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Exit codes: 0 passed, 1 rejected, 2 could not judge. */
export async function runAudit(args: string[]): Promise<number> {
  const interruption = new AbortController();
  // Verify commands have a process group of their own, which Ctrl-C does not reach.
  for (const name of INTERRUPTS) process.once(name, () => interruption.abort(128 + constants.signals[name]));
  const { signal } = interruption;
  try {
    const { request, format } = readAuditArguments(args);
    if (format === "help") {
      print(AUDIT_HELP);
      return 0;
    }
    const verdict = await audit({ ...request, runCommands: true, signal });
    // Set now, so that a reader who leaves early cannot turn a rejection into a pass.
    process.exitCode = verdict.status === "rejected" ? 1 : 0;
    if (format === "text") print(reportOf(verdict));
    else printJson(format === "json" ? verdict : sarifOf(verdict));
    return process.exitCode;
  } catch (error) {
    printError(signal.aborted ? "The audit was interrupted." : messageOf(error));
    return signal.aborted ? signal.reason : 2;
  }
}
