import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { asText, withoutIcons } from "../inert";
import { isAtWork } from "./contexts";
import { draggingSessions, droppingOnOverseers } from "./dragging";
import { endTime } from "./end-time";
import { FlatTree } from "./flat-tree";
import type { Fleet } from "./fleet";
import { topCards } from "./top-cards";
import { agentRow, cardRow, sessionRow, unwatchedRow } from "./tree-items";
import type { Unwatched } from "./unwatched";

export function showTrees(fleet: Fleet, host: HostAccess, unwatched: Unwatched): vscode.Disposable {
  const agents = new FlatTree("overseer.agents", { dragAndDropController: droppingOnOverseers });
  const sessions = new FlatTree("overseer.sessions", { dragAndDropController: draggingSessions });
  const inbox = new FlatTree("overseer.inbox");
  if (vscode.env.remoteName)
    agents.view.description = `${vscode.env.remoteName === "wsl" ? "WSL" : "remote"}: its own home`;

  function draw(): void {
    const { status } = host;
    const total = fleet.badge;
    const isLive = (session: { state: string }) => session.state !== "ended";
    const leads = fleet.crews.filter(isAtWork).map(({ id }) => id);
    agents.show([fleet.agents, fleet.crews], () =>
      fleet.agents.items.map((agent) => agentRow(agent, leads.includes(agent.id))),
    );
    sessions.show([fleet.sessions, fleet.watchTerminals, unwatched.items], () => [
      ...fleet.sessions.filter(isLive).map(sessionRow),
      ...(fleet.watchTerminals ? unwatched.items.map(unwatchedRow) : []),
      ...fleet.sessions.filter((session) => !isLive(session)).map(sessionRow),
    ]);
    inbox.show([fleet.inbox], () => fleet.inbox.items.map(cardRow));
    const { cards, more } = topCards(fleet);
    const lines = [`${total} in the inbox`, ...cards.map(({ line }) => `• ${line}`), ...(more ? [more] : [])];
    const unlisted = fleet.inbox.total - fleet.inbox.items.length;
    inbox.set({
      badge: total > 0 ? { value: total, tooltip: withoutIcons(lines.join("\n")) } : undefined,
      description: fleet.doNotDisturbUntil ? `do not disturb until ${endTime(fleet.doNotDisturbUntil)}` : "",
      message: unlisted > 0 ? `Open the inbox for ${unlisted} more.` : undefined,
    });
    const message = status.state === "connected" ? adviceFor(fleet) : status.message;
    agents.set({ message: message && asText(message) });
  }

  draw();
  unwatched.setInSight(sessions.view.visible);
  const showing = sessions.view.onDidChangeVisibility(({ visible }) => unwatched.setInSight(visible));
  return vscode.Disposable.from(agents, sessions, inbox, showing, unwatched.onUpdate(draw), fleet.onUpdate(draw));
}

function adviceFor({ agents }: Fleet): string | undefined {
  if (agents.paused) return "Everything is paused.";
  if (agents.items.every((agent) => !agent.switchedOn))
    return "Switch the overseer on to have it answer your agents' questions.";
  // With more, it would push their rows out of sight, and each row's tooltip has it.
  return (agents.items.length === 1 && agents.items[0]?.detail) || undefined;
}
