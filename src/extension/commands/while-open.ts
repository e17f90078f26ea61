import * as vscode from "vscode";
import { follow } from "../follow";
import type { HostAccess } from "../host-access";

/** Runs `work` with a token that is cancelled once the card has left the inbox, whoever settled it. */
export async function whileOpen<Result>(
  host: HostAccess,
  card: string,
  work: (settled: vscode.CancellationToken) => Thenable<Result>,
): Promise<Result> {
  const settling = new vscode.CancellationTokenSource();
  async function look(): Promise<void> {
    if ((await host.call("inbox.find", { cards: [card] })).items.length === 0) settling.cancel();
  }
  // With no host nothing can be settled, and the next one is asked again.
  const following = follow(host, ["cards"], look, () => {});
  look().catch(() => {});
  try {
    return await work(settling.token);
  } finally {
    following.dispose();
    settling.dispose();
  }
}
