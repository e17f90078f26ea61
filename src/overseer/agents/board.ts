import { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock";
import { nothing } from "../base/fields";
import { AGENTS, operation } from "../base/operation";
import { clip } from "../base/text";
import type { Cards } from "../inbox/cards";
import { session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { type AgentView, agentView } from "./view";
import type { Watchers } from "./watchers";

const MOST_ROWS = 50;
const MOST_REPORTS = 10;
const REPORT_LENGTH = 500;

const LIVE = "agent IS NULL AND state <> 'ended'";

// Named field by field, since a session's subject, its last message and an agent's job may hold the person's words.
const board = z.object({
  agents: z.array(agentView.pick({ name: true, state: true })),
  sessions: z.array(
    session.pick({ name: true, origin: true, state: true, project: true }).extend({ isYou: z.boolean() }),
  ),
  sessionsLeftOut: z.int(),
  reports: z.array(
    z.object({ from: z.string(), project: z.string().nullable(), at: z.string(), title: z.string(), text: z.string() }),
  ),
});

export function boardTool(
  needs: { clock: Clock; cards: Cards; sessions: Sessions; watchers: Watchers },
  agentViews: () => AgentView[],
) {
  const { clock, cards, sessions, watchers } = needs;
  return operation({
    tool: "board",
    description: "Shows who else is working, where, and what they reported in the last day, as information only.",
    callers: AGENTS,
    input: nothing,
    output: board,
    handle(_input, caller) {
      const live = sessions
        .where(`${LIVE} ORDER BY updated_at DESC, seq DESC`)
        .filter(({ id }) => watchers.mayShow(caller, { sessionId: id }));
      const reports = cards
        .where("topic = 'report' AND created_at > ? ORDER BY seq DESC LIMIT ?", [clock.now() - DAY_MS, MOST_REPORTS])
        .filter((report) => watchers.mayShow(caller, report));
      return {
        agents: agentViews()
          .filter((agent) => watchers.mayShow(caller, agent))
          .slice(0, MOST_ROWS)
          .map(({ name, state }) => ({ name, state })),
        sessions: live.slice(0, MOST_ROWS).map(({ id, name, origin, state, project }) => ({
          name,
          origin,
          state,
          project,
          isYou: id === caller.sessionId,
        })),
        sessionsLeftOut: Math.max(0, live.length - MOST_ROWS),
        reports: reports.map(({ source, project, createdAt, title, body }) => ({
          from: source,
          project,
          at: new Date(createdAt).toISOString(),
          title,
          text: clip(body, REPORT_LENGTH),
        })),
      };
    },
  });
}
