import { constants } from "node:os";
import { audit } from "../overseer/audit/audit";
import { reportOf } from "../overseer/audit/notice";
import { sarifOf } from "../overseer/audit/sarif";
import { codeOf, messageOf } from "../overseer/base/errors";
import { AUDIT_HELP, readAuditArguments } from "./audit-arguments";
import { print, printError, printJson } from "./output";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Exit codes: 0 passed, 1 rejected, 2 could not judge. */
export async function runAudit(args: string[]): Promise<number> {
  const interruption = new AbortController();
  // Verify commands have a process group of their own, which Ctrl-C does not reach.
  for (const name of INTERRUPTS) process.once(name, () => interruption.abort(128 + constants.signals[name]));
  // A reader such as `head` may leave early. Any other failure, such as a full disk, must not pass for a verdict.
  process.stdout.on("error", (error) => {
    if (codeOf(error) === "EPIPE") return;
    printError(messageOf(error));
    process.exit(2);
  });
  const { signal } = interruption;
  try {
    const { request, format } = readAuditArguments(args);
    if (format === "help") {
      print(AUDIT_HELP);
      return 0;
    }
    const verdict = await audit({ ...request, runCommands: true, signal });
    if (format === "text") print(reportOf(verdict));
    else printJson(format === "json" ? verdict : sarifOf(verdict));
    return verdict.status === "rejected" ? 1 : 0;
  } catch (error) {
    printError(signal.aborted ? "The audit was interrupted." : messageOf(error));
    return signal.aborted ? signal.reason : 2;
  }
}
