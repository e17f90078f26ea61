import { z } from "zod";
import type { Agents } from "../../agents/agents";
import type { Watchers } from "../../agents/watchers";
import { type Clock, DAY_MS } from "../../base/clock";
import { oneLine } from "../../base/text";
import { type Card, isPutAway } from "../../inbox/card";
import type { SessionState } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Usage } from "../../spend/usage";
import type { Archive } from "../../store/archive";

const WEEK_MS = 7 * DAY_MS;
const MOST_CARDS_READ = 2000;
const TROUBLED: SessionState[] = ["failed", "stalled", "limited", "needs-sign-in"];

export interface DigestNeeds {
  clock: Clock;
  agents: Agents;
  sessions: Sessions;
  watchers: Watchers;
  usage: Usage;
  cardArchive: Archive<Card>;
}

export const fleetDigest = z.object({
  states: z.record(z.string(), z.int()),
  failures: z.array(z.object({ name: z.string(), state: z.string(), why: z.string() })),
  spentToday: z.array(z.object({ name: z.string(), turns: z.int(), tokens: z.number(), usd: z.number().nullable() })),
});

export const recurrence = z.object({ what: z.string(), times: z.int(), silenced: z.int().optional() });

export function digestOfFleet({ agents, sessions, watchers, usage }: DigestNeeds): z.infer<typeof fleetDigest> {
  const isShown = (session: { mark: string | null; project: string | null }) =>
    session.mark !== "ignore" && !watchers.isLeftOut(session.project);
  const live = sessions.where("state <> 'ended' ORDER BY updated_at DESC").filter(isShown);
  const states: Record<string, number> = {};
  for (const { state } of live) states[state] = (states[state] ?? 0) + 1;
  const spent = agents
    .all()
    .filter(({ project }) => !watchers.isLeftOut(project))
    .map((agent) => ({ name: agent.name, ...usage.today(agent.id) }));
  return {
    states,
    failures: live
      .filter(({ state }) => TROUBLED.includes(state))
      .map(({ name, state, detail }) => ({ name: oneLine(name, 40), state, why: oneLine(detail ?? "", 80) })),
    spentToday: spent
      .filter(({ turns }) => turns > 0)
      .map(({ name, turns, inputTokens, outputTokens, costUsd }) => ({
        name,
        turns,
        tokens: inputTokens + outputTokens,
        usd: costUsd === null ? null : Math.round(costUsd * 100) / 100,
      }))
      .sort((a, b) => b.tokens - a.tokens),
  };
}

/** What was raised more than once in the last seven days, the most frequent first. */
export function recurredThisWeek({ clock, watchers, cardArchive }: DigestNeeds): z.infer<typeof recurrence>[] {
  const groups = new Map<string, Required<z.infer<typeof recurrence>>>();
  const isKept = new Map<string, boolean>();
  for (const card of cardArchive.page({ limit: MOST_CARDS_READ })) {
    const origin = `${card.sessionId} ${card.project}`;
    if (!isKept.has(origin)) isKept.set(origin, watchers.isKeptFromOverseers(card));
    if (card.updatedAt < clock.now() - WEEK_MS || isKept.get(origin)) continue;
    const name = `${card.topic} ${card.key ?? card.title}`;
    const group = groups.get(name) ?? { what: oneLine(card.title, 80), times: 0, silenced: 0 };
    group.times += card.count;
    if (isPutAway(card)) group.silenced += card.count;
    groups.set(name, group);
  }
  return [...groups.values()]
    .filter(({ times }) => times > 1)
    .sort((a, b) => b.times - a.times)
    .map((group) => ({ ...group, silenced: group.silenced || undefined }));
}
