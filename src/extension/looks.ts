import type { OutputOf } from "../overseer/api/operations";

type Agent = OutputOf<"agents.start">;
type AgentState = Agent["state"];
type Session = OutputOf<"sessions.list">["items"][number];
type Card = OutputOf<"inbox.alert">;

/** A codicon's name and a theme colour's id. */
export interface Look {
  label: string;
  icon: string;
  color?: string;
}

export const STATE_LOOKS: Record<AgentState, Look> = {
  off: { label: "off", icon: "circle-large-outline", color: "disabledForeground" },
  paused: { label: "paused", icon: "debug-pause" },
  starting: { label: "starting", icon: "loading~spin" },
  working: { label: "working", icon: "sync~spin", color: "charts.blue" },
  idle: { label: "idle", icon: "pass", color: "charts.green" },
  asking: { label: "asking", icon: "question", color: "list.warningForeground" },
  "needs-permission": { label: "needs permission", icon: "shield", color: "list.warningForeground" },
  "needs-sign-in": { label: "needs sign-in", icon: "key", color: "list.warningForeground" },
  limited: { label: "at its limit", icon: "watch", color: "list.warningForeground" },
  stalled: { label: "stalled", icon: "clock", color: "list.warningForeground" },
  failed: { label: "failed", icon: "error", color: "list.errorForeground" },
  ended: { label: "ended", icon: "circle-slash", color: "disabledForeground" },
};

const CONDITION_LOOKS: Record<NonNullable<Agent["condition"]>, Look> = {
  asleep: { label: "asleep", icon: "pass", color: "charts.green" },
  archived: { label: "archived", icon: "archive", color: "disabledForeground" },
  "over-budget": { label: "paused: out of budget", icon: "debug-pause", color: "list.warningForeground" },
  tripped: { label: "paused: spending spiked", icon: "debug-pause", color: "list.errorForeground" },
};

type Standing = Pick<Agent, "state"> & Partial<Pick<Agent, "condition"> & Pick<Session, "knownBy">>;

export function lookOf({ state, condition, knownBy }: Standing): Look {
  const look = condition ? CONDITION_LOOKS[condition] : STATE_LOOKS[state];
  return knownBy === "guess" && state !== "ended" ? { ...look, label: `${look.label} (guess)` } : look;
}

export const KNOWN_BY: Record<Session["knownBy"], string> = {
  protocol: "known from its protocol",
  hook: "known from its hooks",
  "exit-code": "known from its exit code",
  process: "known from its process",
  guess: "guessed from its screen",
};

export const VERDICT_LOOKS: Record<NonNullable<Session["verdict"]>, Look> = {
  verified: { label: "verified", icon: "verified", color: "charts.green" },
  "static-only": { label: "static checks passed", icon: "check" },
  rejected: { label: "rejected", icon: "error", color: "list.errorForeground" },
  stale: { label: "audit stale", icon: "history" },
  unjudged: { label: "not audited", icon: "warning", color: "list.warningForeground" },
};

export const WORKER_LOOKS: Record<OutputOf<"workers.list">["items"][number]["state"], Look> = {
  preparing: { label: "preparing", icon: "loading~spin" },
  running: { label: "running", icon: "sync~spin", color: "charts.blue" },
  auditing: { label: "being audited", icon: "beaker", color: "charts.blue" },
  held: { label: "awaiting review", icon: "eye", color: "charts.blue" },
  done: { label: "done", icon: "pass", color: "charts.green" },
  rejected: VERDICT_LOOKS.rejected,
  failed: STATE_LOOKS.failed,
  interrupted: { label: "interrupted", icon: "debug-stop", color: "list.warningForeground" },
  cancelled: { label: "cancelled", icon: "circle-slash", color: "disabledForeground" },
};

export const CARD_LOOKS: Record<Card["kind"], Look> = {
  question: { label: "Question", icon: "question", color: "list.warningForeground" },
  approval: { label: "Approval", icon: "shield", color: "list.warningForeground" },
  alert: { label: "Alert", icon: "warning", color: "list.errorForeground" },
  report: { label: "Report", icon: "note" },
};

export function roleOf({ scope, project }: { scope: string | null; project: string | null }): string {
  if (scope === null) return "agent";
  if (project) return `overseer of ${project.split(/[\\/]/).findLast(Boolean) ?? project}`;
  return scope === "sessions" ? "overseer of chosen sessions" : "overseer";
}

export const PERMISSION_LOOKS = {
  ask: { label: "Ask me first", detail: "Every command, and every edit outside its own folder, waits for your yes." },
  worktree: {
    label: "Work inside its workspace",
    detail: "It edits and runs things there. Pushing, network tools and other folders wait for your yes.",
  },
  all: { label: "Anything", detail: "Nothing waits for you. It can do whatever you can, outside its protected paths." },
};
