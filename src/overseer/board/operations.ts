import { z } from "zod";
import { HOUR_MS } from "../base/clock";
import { id, nothing, searchWords } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { countSaved, savedCounts } from "../ledger/saved";
import { FINISHED_TURN } from "../sessions/questions";
import { localDays } from "../spend/caps";
import { type OutlineNeeds, outline, stateGroup } from "./outline";
import { boardRow, branchesOf, type RowNeeds, rowsOf } from "./rows";
import { timeline, timelineOf } from "./timeline";

/** Enough to fill a screen, so that opening the board takes one call. */
const FIRST_ROWS = 30;
const WEEK_DAYS = 7;

const agent = id.optional().describe("Only this agent, its workers and the sessions that it watches.");

export function boardOperations(needs: OutlineNeeds & RowNeeds) {
  const { store, clock, agents } = needs;
  async function withFirstRows(input: Parameters<typeof outline>[1]) {
    const groups = outline(needs, input);
    const first = groups.flatMap(({ ids }) => ids.slice(0, FIRST_ROWS)).slice(0, FIRST_ROWS);
    return { groups, first, branches: await branchesOf(needs, first) };
  }
  return {
    "board.outline": operation({
      description: "Lists the ids of every agent and listed session, grouped by state, with the first rows in full.",
      callers: PERSON,
      input: z.strictObject({ agent, search: searchWords }),
      output: z.object({
        groups: z.array(z.object({ name: stateGroup, ids: z.array(z.string()) })),
        rows: z.array(boardRow),
      }),
      prepare: withFirstRows,
      handle: (_input, _caller, { groups, first, branches }) => ({ groups, rows: rowsOf(needs, first, branches) }),
    }),

    "board.top": operation({
      description: "Gives the board's first rows by group, and counts each group.",
      callers: PERSON,
      input: nothing,
      output: z.object({
        groups: z.array(z.object({ name: stateGroup, count: z.int(), ids: z.array(z.string()) })),
        rows: z.array(boardRow),
      }),
      prepare: () => withFirstRows({ search: [] }),
      handle: (_input, _caller, { groups, first, branches }) => ({
        groups: groups.map(({ name, ids }) => ({
          name,
          count: ids.length,
          ids: ids.slice(0, FIRST_ROWS).filter((id) => first.includes(id)),
        })),
        rows: rowsOf(needs, first, branches),
      }),
    }),

    "board.rows": operation({
      description: "Reads agents and sessions by id, each with its branch, watcher and usage.",
      callers: PERSON,
      input: z.strictObject({ ids: z.array(id).max(LIMITS.page) }),
      output: z.object({ rows: z.array(boardRow) }),
      prepare: ({ ids }) => branchesOf(needs, ids),
      handle: ({ ids }, _caller, branches) => ({ rows: rowsOf(needs, ids, branches) }),
    }),

    "board.timeline": operation({
      description: "Says when each session worked, waited for an answer, or was held up, over the last hours.",
      callers: PERSON,
      input: z.strictObject({
        agent,
        hours: z
          .int()
          .min(1)
          .max(24 * WEEK_DAYS),
      }),
      output: timeline,
      handle: ({ agent, hours }) => timelineOf(needs, hours * HOUR_MS, agent),
    }),

    "board.saved": operation({
      description: "Counts the cards that overseers settled in the person's place, today and in the last 7 days.",
      callers: PERSON,
      input: z.strictObject({ agent: id.optional().describe("Only this overseer's.") }),
      output: z.object({ today: savedCounts, week: savedCounts }),
      handle({ agent }) {
        const overseerId = agent === undefined ? null : agents.get(agent).id;
        // Without an overseer, a finished turn would have raised no card.
        const overLast = (days: number) =>
          countSaved(store, { since: localDays(clock.now(), days)[0] ?? 0, overseerId, exceptTopic: FINISHED_TURN });
        return { today: overLast(1), week: overLast(WEEK_DAYS) };
      },
    }),
  };
}
