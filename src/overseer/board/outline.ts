import { z } from "zod";
import { type AgentView, type ViewNeeds, viewAgent } from "../agents/view";
import type { Clock } from "../base/clock";
import { idsByDigit } from "../inbox/ids-by-digit";
import { IS_LISTED } from "../sessions/listed";
import { jsonColumn } from "../store/columns";
import { type ScopeNeeds, sessionIdsOf } from "./scope";

export const MOST_OUTLINED = 20_000;

/** In the board's order: what the person can act on comes first. */
export const stateGroup = z.enum(["waiting", "trouble", "working", "idle", "off"]);
type StateGroup = z.infer<typeof stateGroup>;

export const GROUP_OF: Record<AgentView["state"], StateGroup> = {
  asking: "waiting",
  "needs-permission": "waiting",
  "needs-sign-in": "waiting",
  failed: "trouble",
  stalled: "trouble",
  limited: "trouble",
  paused: "trouble",
  starting: "working",
  working: "working",
  idle: "idle",
  ended: "off",
  off: "off",
};

const GROUP_NUMBER = `CASE state ${Object.entries(GROUP_OF)
  .map(([state, group]) => `WHEN '${state}' THEN ${stateGroup.options.indexOf(group)}`)
  .join(" ")} END`;
// SQLite's own lower() knows only ASCII, so words are matched here.
const searched = z.object({ rows: jsonColumn(z.array(z.tuple([z.string(), z.string()]))) });

export interface OutlineNeeds extends ScopeNeeds, ViewNeeds {
  clock: Clock;
}

/** The ids of a board's rows, by group: agents first, then the newest sessions. Rows keep their order within a group. */
export function outline(needs: OutlineNeeds, { agent, search }: { agent?: string | undefined; search: string[] }) {
  const { store, agents, clock } = needs;
  const scope = agent === undefined ? undefined : agents.get(agent);
  const inScope = scope && sessionIdsOf(needs, scope);
  const hasWords = (text: string) => search.every((word) => text.toLowerCase().includes(word));
  const found = search.length === 0 ? undefined : sessionsWith(needs, hasWords);

  const views = agents
    .all()
    .map(({ id }) => viewAgent(needs, id))
    .filter(({ id, sessionId }) => !inScope || id === scope.id || inScope.has(sessionId ?? ""))
    .filter(
      ({ name, state, backend, sessionId }) => hasWords(`${name} ${state} ${backend}`) || found?.has(sessionId ?? ""),
    );
  const listed = idsByDigit(store, { table: "sessions", where: IS_LISTED, digit: GROUP_NUMBER }, clock.now());
  let room = MOST_OUTLINED;

  return stateGroup.options.map((name, number) => {
    const sessions = (listed[number] ?? []).reverse().slice(0, room);
    room -= sessions.length;
    return {
      name,
      ids: [
        ...views.filter(({ state }) => GROUP_OF[state] === name).map(({ id }) => id),
        ...sessions.filter((id) => (inScope?.has(id) ?? true) && (found?.has(id) ?? true)),
      ],
    };
  });
}

function sessionsWith({ store }: OutlineNeeds, hasWords: (text: string) => boolean): Set<string> {
  const text = "concat_ws(' ', name, subject, project, state, status, detail, cli, verdict)";
  const rows =
    store.get(searched, `SELECT json_group_array(json_array(id, ${text})) AS rows FROM sessions`)?.rows ?? [];
  return new Set(rows.filter(([, text]) => hasWords(text)).map(([id]) => id));
}
