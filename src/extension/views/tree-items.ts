import { basename } from "node:path";
import * as vscode from "vscode";
import { clip, plainText } from "../../overseer/base/text";
import { withoutIcons } from "../inert";
import { CARD_LOOKS, KNOWN_BY, lookOf, roleOf, STATE_LOOKS, VERDICT_LOOKS } from "../looks";
import type { AgentView, CardView, SessionView } from "./fleet";
import { resourceOf } from "./row-badges";
import type { UnwatchedAgent } from "./unwatched";
import { ONLY_GUESSED, WHY_UNREAD } from "./watching-words";

const TOOLTIP_LENGTH = 600;

/** A row is also the argument of the commands on it. */
export type Row = vscode.TreeItem & {
  agent?: string;
  session?: string;
  card?: string;
  terminal?: number;
  runs?: string;
};

const joined = (parts: unknown[], separator = " · ") => plainText(parts.filter(Boolean).join(separator));
const icon = (look: { icon: string; color?: string }) =>
  new vscode.ThemeIcon(look.icon, look.color ? new vscode.ThemeColor(look.color) : undefined);

// Tooltips are plain strings, so an agent's text is never read as Markdown.
const tooltip = (...lines: unknown[]) => withoutIcons(clip(joined(lines, "\n"), TOOLTIP_LENGTH));

const verdictOf = ({ verdict }: Pick<SessionView, "verdict">) => verdict && VERDICT_LOOKS[verdict].label;

function idleLookOf({ verdict, unread }: SessionView) {
  return verdict === "rejected" ? VERDICT_LOOKS.rejected : unread && { icon: "circle-filled", color: "charts.blue" };
}

export function agentRow(agent: AgentView, leadsCrew: boolean): Row {
  const look = lookOf(agent);
  return {
    id: agent.id,
    agent: agent.name,
    label: plainText(agent.name),
    ...(agent.sessionId && { resourceUri: resourceOf(agent.sessionId) }),
    description: joined([
      look.label,
      verdictOf(agent),
      agent.unread && "unread",
      (agent.switchedOn && agent.status) || roleOf(agent),
    ]),
    tooltip: tooltip(`${agent.name}: ${look.label}`, agent.detail, joined([agent.backend, agent.model])),
    accessibilityInformation: { label: joined([agent.name, look.label, agent.unread && "unread", agent.detail], ", ") },
    iconPath: icon(look),
    contextValue: joined(
      [
        agent.switchedOn ? "agent-on" : "agent-off",
        agent.condition,
        agent.retryAt !== null && "retrying",
        agent.scope !== "global" && "deletable",
        agent.kind === "agent" && "standing",
        leadsCrew && "lead",
      ],
      " ",
    ),
    command: { command: "overseer.openHub", title: "Open Hub", arguments: [{ agent: agent.name }] },
  };
}

export function sessionRow(session: SessionView): Row {
  const look = STATE_LOOKS[session.state];
  const project = session.project && basename(session.project);
  // Only a hook gives a subject. With one, just its present state was guessed.
  const isGuessed = session.knownBy === "guess" && session.state !== "ended" && !session.subject;
  const status = [
    lookOf(session).label,
    verdictOf(session),
    session.unread && "unread",
    session.waiting && "answer waiting",
  ];
  const watchedBy = session.watcher && `watched by ${session.watcher.name}`;
  const about = session.origin === "task" ? session.detail : (session.status ?? session.subject);
  return {
    id: session.id,
    session: session.id,
    ...(session.terminal && { terminal: session.terminal }),
    ...(session.cli && { runs: session.cli }),
    label: plainText(session.name),
    resourceUri: resourceOf(session.id),
    description: joined([...status, project, session.mark, session.assignedTo && watchedBy, about]),
    tooltip: tooltip(
      `${session.name}: ${look.label} (${KNOWN_BY[session.knownBy]})`,
      isGuessed && ONLY_GUESSED,
      watchedBy,
      session.waiting,
      session.detail,
      session.verdictDetail,
      session.runSummary,
      session.project,
      session.lastMessage,
    ),
    accessibilityInformation: { label: joined([session.name, ...status, project, about], ", ") },
    iconPath: icon((session.state === "idle" && idleLookOf(session)) || look),
    contextValue:
      session.state === "ended"
        ? `${session.origin === "managed" ? "worker" : "session"}-ended`
        : joined(
            [
              session.origin === "managed" ? "worker" : "session",
              isGuessed && (session.cli ? "guessed-cli" : "guessed"),
            ],
            " ",
          ),
    command: { command: "overseer.showSession", title: "Show Session", arguments: [{ session: session.id }] },
  };
}

export function unwatchedRow({ terminal, agent, access }: UnwatchedAgent): Row {
  const { short, long } = WHY_UNREAD[access];
  const about = { terminal, runs: agent };
  return {
    id: `unwatched-${terminal}`,
    ...about,
    label: plainText(agent),
    description: joined(["unwatched", short]),
    tooltip: tooltip(`${agent} is running unwatched.`, long),
    accessibilityInformation: { label: joined([agent, "unwatched", short], ", ") },
    iconPath: icon({ icon: "eye-closed", color: "list.warningForeground" }),
    contextValue: "unwatched",
    command: { command: "overseer.fixWatching", title: "Fix Watching", arguments: [about] },
  };
}

export function cardRow(card: CardView): Row {
  const from = joined([card.source, card.project && basename(card.project), card.count > 1 && `${card.count} times`]);
  return {
    id: card.id,
    card: card.id,
    label: card.title,
    description: joined([card.boundFor && "on its way to its overseer", from]),
    tooltip: tooltip(card.title, from, card.reason, card.recommendation && `Recommended: ${card.recommendation}`),
    accessibilityInformation: { label: `${card.kind} from ${card.source}: ${card.title}` },
    iconPath: icon(CARD_LOOKS[card.kind]),
    contextValue: card.answerable ? "card answerable" : "card",
    command: { command: "overseer.openInbox", title: "Open Inbox", arguments: [{ card: card.id }] },
  };
}
