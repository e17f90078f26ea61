import * as vscode from "vscode";
import type { Fleet } from "./fleet";

const SCHEME = "overseer-session";

/** The editor decorates a row by its resource. */
export const resourceOf = (session: string) => vscode.Uri.from({ scheme: SCHEME, path: `/${session}` });

/** Puts the number of its waiting cards on each agent's and session's row. */
export function showRowBadges(fleet: Fleet): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri[]>();
  let counts = new Map<string, number>();
  function recount(): void {
    const earlier = counts;
    counts = new Map();
    for (const { sessionId, boundFor } of fleet.inbox.items)
      if (sessionId && !boundFor) counts.set(sessionId, (counts.get(sessionId) ?? 0) + 1);
    const changed = [...earlier.keys(), ...counts.keys()].filter((id) => earlier.get(id) !== counts.get(id));
    if (changed.length > 0) changes.fire(changed.map(resourceOf));
  }
  const provider = vscode.window.registerFileDecorationProvider({
    onDidChangeFileDecorations: changes.event,
    provideFileDecoration({ scheme, path }) {
      const count = scheme === SCHEME ? counts.get(path.slice(1)) : undefined;
      return count ? { badge: count > 9 ? "9+" : String(count), tooltip: `${count} in the inbox` } : undefined;
    },
  });
  return vscode.Disposable.from(changes, provider, fleet.onUpdate(recount));
}
