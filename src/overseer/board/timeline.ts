import { z } from "zod";
import type { Clock } from "../base/clock";
import type { SessionState } from "../sessions/session";
import { type StateSpan, spansBetween, spansKeptSince } from "../sessions/state-spans";
import { GROUP_OF } from "./outline";
import { type ScopeNeeds, sessionIdsOf } from "./scope";

export const MOST_LANES = 200;
/** Stretches of one activity are joined across a gap that is shorter than this part of the whole. */
const SLICES = 400;

const activity = z.enum(["working", "waiting", "trouble"]);
type Activity = z.infer<typeof activity>;
const totals = z.record(activity, z.number());

const lane = z.object({
  sessionId: z.string(),
  agentId: z.string().nullable(),
  name: z.string(),
  project: z.string().nullable(),
  hasEnded: z.boolean(),
  totalsMs: totals,
  stretches: z.array(z.object({ activity, start: z.number(), end: z.number() })),
});

export const timeline = z.object({
  from: z.number(),
  to: z.number(),
  /** Set when the record does not reach back to `from`. */
  keptSince: z.number().nullable(),
  /** Of every session, also those that are left out. */
  totalsMs: totals,
  /** Those that waited longest first, then those that worked longest. */
  lanes: z.array(lane),
  lanesLeftOut: z.int(),
});

function activityOf(state: SessionState): Activity | undefined {
  return activity.safeParse(GROUP_OF[state]).data;
}

export function timelineOf(needs: ScopeNeeds & { clock: Clock }, lengthMs: number, agent: string | undefined) {
  const { store, clock, agents, sessions } = needs;
  const to = clock.now();
  const from = to - lengthMs;
  const inScope = agent === undefined ? undefined : sessionIdsOf(needs, agents.get(agent));
  const bySession = new Map<string, StateSpan[]>();
  for (const span of spansBetween(store, from, to)) {
    if (!activityOf(span.state) || inScope?.has(span.sessionId) === false) continue;
    if (!bySession.get(span.sessionId)?.push(span)) bySession.set(span.sessionId, [span]);
  }
  const all = [...bySession].map(([sessionId, spans]) => ({ sessionId, spans, totalsMs: totalsOf(spans) }));
  all.sort((a, b) => b.totalsMs.waiting - a.totalsMs.waiting || b.totalsMs.working - a.totalsMs.working);
  const lanes = all.slice(0, MOST_LANES).map(({ sessionId, spans, totalsMs }) => {
    const { name, project, agent, state } = sessions.get(sessionId);
    const stretches = stretchesOf(spans, lengthMs / SLICES);
    return { sessionId, agentId: agent, name, project, hasEnded: state === "ended", totalsMs, stretches };
  });
  const keptSince = spansKeptSince(store) ?? from;
  return {
    from,
    to,
    keptSince: keptSince > from ? keptSince : null,
    totalsMs: totalsOf(all.flatMap(({ spans }) => spans)),
    lanes,
    lanesLeftOut: all.length - lanes.length,
  };
}

function totalsOf(spans: StateSpan[]): Record<Activity, number> {
  const sums = { working: 0, waiting: 0, trouble: 0 };
  for (const { state, start, end } of spans) sums[activityOf(state) ?? "working"] += end - start;
  return sums;
}

function stretchesOf(spans: StateSpan[], gapMs: number) {
  const stretches: z.infer<typeof lane>["stretches"] = [];
  const latest = new Map<Activity, { end: number }>();
  for (const { state, start, end } of spans) {
    const activity = activityOf(state) ?? "working";
    const last = latest.get(activity);
    if (last && start - last.end < gapMs) last.end = end;
    else latest.set(activity, stretches[stretches.push({ activity, start, end }) - 1] as { end: number });
  }
  return stretches;
}
