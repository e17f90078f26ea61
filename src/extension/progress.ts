import * as vscode from "vscode";
import type { OperationName } from "../overseer/api/operations";
import { DAY_MS } from "../overseer/base/clock";
import type { HostAccess } from "./host-access";
import type { HostLink } from "./host-link";
import { asText } from "./inert";

// Work that ends sooner would only flash.
const SHOW_AFTER_MS = 500;

type Work<Result> = (cancelled: AbortSignal, report: (message: string) => void) => Promise<Result>;

export const isCancellation = (error: unknown) => error instanceof vscode.CancellationError;

/** Shows work that takes a while, with a Cancel button. Cancelled work throws, which ends its command in silence. */
export async function withProgress<Result>(title: string, work: Work<Result>): Promise<Result> {
  const cancelling = new AbortController();
  let latest: string | undefined;
  let shown: vscode.Progress<{ message?: string | undefined }> | undefined;
  const working = work(cancelling.signal, (message) => {
    latest = asText(message);
    shown?.report({ message: latest });
  });
  const timer = setTimeout(() => {
    const options = { location: vscode.ProgressLocation.Notification, title: asText(title), cancellable: true };
    void vscode.window.withProgress(options, (progress, token) => {
      shown = progress;
      progress.report({ message: latest });
      token.onCancellationRequested(() => cancelling.abort());
      return working.catch(() => {});
    });
  }, SHOW_AFTER_MS);
  try {
    return await working;
  } catch (error) {
    throw cancelling.signal.aborted ? new vscode.CancellationError() : error;
  } finally {
    clearTimeout(timer);
  }
}

/** The operations that start programs or reach a network. Each has time limits of its own. */
const LONG_WORK: Partial<Record<OperationName, string>> = {
  "agents.check": "Looking for the backend",
  "agents.create": "Creating the agent",
  "agents.set": "Checking the settings",
  "audits.run": "Auditing changes",
  "crews.newLead": "Changing the lead",
  "crews.rework": "Reworking the part",
  "crews.start": "Starting the crew",
  "models.list": "Asking the backend for its models",
  "pager.test": "Sending a test page",
  "servers.finishSignIn": "Signing in",
  "servers.signIn": "Reaching the MCP server",
  "setup.diagnose": "Checking backends, sign-in, hooks and git",
};

/** The host as commands see it: any call that takes a while shows progress, and cancelling it changes nothing. */
export function showingProgress(link: HostLink): HostAccess & Pick<HostLink, "home"> {
  return {
    home: link.home,
    onChange: link.onChange,
    onStatus: link.onStatus,
    get status() {
      return link.status;
    },
    call: (name, input) =>
      withProgress(LONG_WORK[name] ?? "Waiting for Overseer's host", (signal) =>
        link.call(name, input, { signal, ...(name in LONG_WORK && { answerLimitMs: DAY_MS }) }),
      ),
  };
}
