import type { LedgerRow } from "../../overseer/ledger/ledger";
import { actorName } from "../parts/facts";
import { type IconProps, MUTED } from "../parts/icon";

interface Wording extends IconProps {
  /** What follows the actor's name. Without it, the summary is the deed, as in "Switched global on". */
  deed?: string;
  summaryLabel?: string;
  /** Null when the deed has already said it. */
  detailLabel?: string | null;
}

function wordingOf({ action, detail }: LedgerRow): Wording | undefined {
  const wordings: Record<string, Wording> = {
    "card.raised": { icon: "bell", deed: "raised a card" },
    "card.handed-off": { icon: "arrow-right", deed: `handed a card to ${detail}`, detailLabel: null },
    "card.answered": {
      icon: "reply",
      color: "charts.green",
      deed: "answered",
      summaryLabel: "Question",
      detailLabel: "Answer",
    },
    "card.escalated": {
      icon: "arrow-up",
      color: "list.warningForeground",
      deed: "passed a question to you",
      summaryLabel: "Question",
      detailLabel: "Recommended",
    },
    "card.suggested": {
      icon: "lightbulb",
      deed: "suggested an answer",
      summaryLabel: "Question",
      detailLabel: "Draft",
    },
    "card.released": { icon: "inbox", deed: "put a card in your inbox" },
    "card.held": { icon: "watch", deed: "held a card" },
    "card.delivered": { icon: "inbox", deed: "let a card through" },
    "card.silenced": { icon: "bell-slash", deed: "silenced a card" },
    "card.merged": { icon: "git-merge", deed: "merged a card", detailLabel: "Into" },
    "card.repeated": { icon: "bell", deed: "raised a card again" },
    "card.wanted": { icon: "feedback", color: "charts.blue", deed: "wanted a card" },
    "card.unannounced": { icon: "bell-dot", deed: "put a card in your inbox without a notification" },
    "round.reported": { icon: "pulse", deed: "checked in" },
    "review.done": { icon: "eye" },
    "review.postponed": { icon: "history" },
    "review.skipped": { icon: "circle-slash", color: "list.warningForeground" },
    "review.failed": { icon: "circle-slash", color: "list.warningForeground" },
    "check-in.paced": { icon: "history" },
    "check-in.changed": { icon: "history" },
    "card.dismissed": { icon: "close", deed: "dismissed a card" },
    "card.snoozed": { icon: "clockface", deed: "snoozed a card", detailLabel: "Until" },
    "card.unsnoozed": { icon: "inbox", deed: "brought a snoozed card back" },
    "card.withdrawn": { icon: "discard", deed: "withdrew a card" },
    "card.reopened": { icon: "issue-reopened", color: "list.warningForeground", deed: "reopened a card" },
    "reply.dropped": {
      icon: "circle-slash",
      color: "list.warningForeground",
      deed: "did not send the reply",
      summaryLabel: "Question",
    },
    "audit.rejected": {
      icon: "error",
      color: "list.errorForeground",
      deed: "got a rejection from the audit",
      summaryLabel: "Of",
    },
    "audit.passed": { icon: "pass", color: "charts.green", deed: "got a pass from the audit", summaryLabel: "Of" },
    "audit.configured": { icon: "settings-gear", deed: "changed how a project is audited" },
    "session.failed": { icon: "error", color: "list.errorForeground", deed: "noted a failure" },
    "session.assigned": { icon: "eye" },
    "session.marked": { icon: "tag" },
    "session.not-moved": { icon: "warning", color: "list.warningForeground" },
    "agent.created": { icon: "add" },
    "agent.deleted": { icon: "trash" },
    "agent.started": { icon: "play" },
    "agent.stopped": { icon: "debug-stop" },
    "agent.archived": { icon: "archive" },
    "agent.reopened": { icon: "issue-reopened" },
    "agent.restarted": { icon: "debug-restart" },
    "agent.messaged": { icon: "comment" },
    "agent.woken": { icon: "bell" },
    "wake.cancelled": { icon: "circle-slash" },
    "watch.set": { icon: "eye" },
    "watch.stopped": { icon: "eye-closed", deed: "stopped a watch" },
    "agent.noted": { icon: "note" },
    "worker.started": { icon: "play" },
    "worker.done": { icon: "pass", deed: "finished", detailLabel: "Learned" },
    "worker.failed": { icon: "error", color: "list.errorForeground", deed: "failed", summaryLabel: "Why" },
    "worker.interrupted": { icon: "debug-stop", deed: "was interrupted", summaryLabel: "Why" },
    "worker.rejected": { icon: "error", color: "list.errorForeground", deed: "did not pass", summaryLabel: "Why" },
    "worker.cancelled": { icon: "circle-slash", deed: "was cancelled", summaryLabel: "Why" },
    "worktree.removed": { icon: "trash", deed: "removed a worker's folder" },
    "worktree.kept": { icon: "warning", color: "list.warningForeground", deed: "kept a worker's folder" },
    "worktrees.configured": { icon: "settings-gear", deed: "changed how a project's worktrees are set up" },
    "crew.started": { icon: "organization", deed: "started a crew", detailLabel: "Goal" },
    "crew.merged": { icon: "git-merge", deed: "merged a crew's work" },
    "crew.cancelled": { icon: "circle-slash", deed: "ended a mission" },
    "crew-task.added": { icon: "tasklist", deed: "added a crew task" },
    "crew-task.changed": { icon: "edit", deed: "changed a crew task" },
    "crew-task.open": { icon: "issue-reopened", deed: "reopened a crew task" },
    "crew-task.done": { icon: "pass", deed: "finished a crew task", detailLabel: "Proof" },
    "crew-task.dropped": { icon: "circle-slash", deed: "dropped a crew task" },
    "memory.added": { icon: "bookmark", deed: "remembered", detailLabel: null },
    "memory.edited": { icon: "edit", deed: "changed a memory", detailLabel: null },
    "memory.verified": { icon: "check", deed: "confirmed a memory", detailLabel: null },
    "memory.pinned": { icon: "pinned", deed: "pinned a memory", detailLabel: null },
    "memory.unpinned": { icon: "pin", deed: "unpinned a memory", detailLabel: null },
    "memory.merged": { icon: "git-merge", deed: "merged a memory into another", detailLabel: null },
    "memory.retired": { icon: "archive", deed: "retired a memory", detailLabel: null },
    "proposal.refused": { icon: "circle-slash", deed: "had a proposal refused", summaryLabel: "Proposed" },
    "spend.paused": { icon: "debug-pause", color: "list.warningForeground" },
    "spend.resumed": { icon: "debug-continue" },
    "turn.cancelled": { icon: "debug-stop" },
    "agent.changed": { icon: "settings-gear" },
    "terminal.watched": { icon: "eye" },
    "server.changed": { icon: "plug" },
    "setting.changed": { icon: "settings-gear" },
  };
  return Object.hasOwn(wordings, action) ? wordings[action] : undefined;
}

/** A row of the ledger in plain words: who did what, and then lines that may each have a label. */
export function describeLedgerRow(row: LedgerRow) {
  const wording = wordingOf(row) ?? { icon: "circle-small", deed: `recorded “${row.action.replace(/[.-]/g, " ")}”` };
  const { icon, color = MUTED, deed, summaryLabel, detailLabel } = wording;
  const lines = [
    { label: summaryLabel, text: deed && row.summary },
    { label: detailLabel, text: detailLabel !== null && row.detail },
    { label: "Why", text: row.reason },
  ];
  return {
    icon,
    color,
    actor: actorName(row.actor),
    deed: deed ?? row.summary.replace(/^./, (first) => first.toLowerCase()),
    lines: lines.filter(({ text }) => text),
  };
}
