import { basename } from "node:path";
import type * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { literal } from "../inert";
import { CARD_LOOKS, lookOf } from "../looks";

const MOST_ROWS = 20;

function row(name: string, ...facts: (string | null)[]): string {
  return `- **${literal(name)}** · ${literal(facts.filter(Boolean).join(" · "))}`;
}

export async function summariseInbox(host: HostAccess, stream: vscode.ChatResponseStream): Promise<void> {
  const { items, total } = await host.call("inbox.list", { limit: MOST_ROWS });
  const rows = items.map(({ kind, title, source, project }) =>
    row(CARD_LOOKS[kind].label, title, source, project && basename(project)),
  );
  if (total > items.length) rows.push(`- and ${total - items.length} more`);
  stream.markdown(rows.join("\n") || "Nothing is waiting for you.");
  stream.button({ command: "overseer.openInbox", title: "Open Inbox" });
}

export async function summariseBoard(host: HostAccess, stream: vscode.ChatResponseStream): Promise<void> {
  const [agents, sessions] = await Promise.all([
    host.call("agents.list", {}),
    host.call("sessions.list", { limit: 500 }),
  ]);
  const live = sessions.items.filter(({ state, waiting }) => state !== "ended" || waiting);
  const rows = [
    ...agents.items.map((agent) => row(agent.name, lookOf(agent).label, agent.kind)),
    ...live
      .slice(0, MOST_ROWS)
      .map(({ name, state, knownBy, waiting, project }) =>
        row(name, lookOf({ state, knownBy }).label, waiting && "answer waiting", project && basename(project)),
      ),
  ];
  if (live.length > MOST_ROWS || sessions.next !== null) rows.push("- and more on the board");
  stream.markdown(rows.join("\n"));
  stream.button({ command: "overseer.openBoard", title: "Open Board" });
}
