import type { OutputOf } from "../overseer/api/operations";

type Agent = OutputOf<"agents.start">;
type AgentState = Agent["state"];
type Session = OutputOf<"sessions.list">["items"][number];
type Card = OutputOf<"inbox.alert">;

const WEEK_LESS_A_DAY_MS = 6 * 24 * 3_600_000;
const MONTH_AND_DAY = { month: "short", day: "numeric" } as const;

/** A codicon's name and a theme colour's id. */
export interface Look {
  label: string;
  icon: string;
  color?: string;
}

export const STATE_LOOKS: Record<AgentState, Look> = {
  off: { label: "off", icon: "stop-circle", color: "disabledForeground" },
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

const NEVER_STARTED: Look = { label: "never started", icon: "circle-large-outline", color: "descriptionForeground" };

const pausedBecause = (why: string, color?: string): Look => ({
  label: `paused because ${why}`,
  icon: "debug-pause",
  ...(color && { color }),
});

const CONDITION_LOOKS: Record<NonNullable<Agent["condition"]>, Look> = {
  asleep: { label: "asleep", icon: "coffee", color: "descriptionForeground" },
  archived: { label: "archived", icon: "archive", color: "disabledForeground" },
  "all-paused": pausedBecause("you paused everything"),
  untrusted: pausedBecause("no trusted window is open"),
  "over-budget": pausedBecause("it is out of budget", "list.warningForeground"),
  tripped: pausedBecause("its spending spiked", "list.errorForeground"),
};

const NEEDS_ATTENTION: Partial<Record<AgentState, string>> = {
  asking: "a question",
  "needs-permission": "a permission",
  "needs-sign-in": "sign in",
  stalled: "stalled",
  failed: "failed",
};

export const needsAttention = ({ state }: Pick<Agent, "state">) => state in NEEDS_ATTENTION;

/** A time that is near, with its day unless that is today. */
export function nearTime(at: number, now = Date.now()): string {
  const isToday = new Date(at).toDateString() === new Date(now).toDateString();
  const day = Math.abs(at - now) < WEEK_LESS_A_DAY_MS ? ({ weekday: "short" } as const) : MONTH_AND_DAY;
  return new Date(at).toLocaleString(undefined, { ...(!isToday && day), hour: "numeric", minute: "2-digit" });
}

type Standing = Pick<Agent, "state"> &
  Partial<Pick<Agent, "condition" | "wasStarted" | "asleepUntil"> & Pick<Session, "knownBy">>;

/** Of an agent, or of a session, which has no `wasStarted`. */
export function lookOf(standing: Standing, now = Date.now()): Look {
  const { state, condition, wasStarted, asleepUntil, knownBy } = standing;
  if (condition === "asleep")
    return { ...CONDITION_LOOKS.asleep, label: `asleep until ${asleepUntil ? nearTime(asleepUntil, now) : "needed"}` };
  if (condition) return CONDITION_LOOKS[condition];
  const look = STATE_LOOKS[state];
  if (wasStarted === undefined)
    return knownBy === "guess" && state !== "ended" ? { ...look, label: `${look.label} (guess)` } : look;
  if (state === "off" && !wasStarted) return NEVER_STARTED;
  if (state === "limited") return pausedBecause("of a usage limit", "list.warningForeground");
  return needsAttention(standing) ? { ...look, label: `needs attention: ${NEEDS_ATTENTION[state]}` } : look;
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
