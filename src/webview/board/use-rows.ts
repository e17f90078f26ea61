import { useMemo, useRef, useState } from "preact/hooks";
import type { OutputOf } from "../../overseer/api/operations";
import { call } from "../link/bridge";
import { useOpening } from "../link/opening";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";

export type Row = OutputOf<"board.rows">["rows"][number];
export type Group = OutputOf<"board.outline">["groups"][number] & { count?: number };

/** Among the first rows, a group lists only some of its own. */
export const sizeOf = ({ count, ids }: Group) => count ?? ids.length;
/** A group's heading, or the id of a row. */
export type Line = Group | string;

const TOPICS = ["agents", "deliveries", "sessions", "settings", "spend_pauses", "usage", "wakes", "windows"];
/** Rows are fetched in whole blocks, with one to spare on each side, so that most scrolling finds them there. */
const BLOCK_ROWS = 40;

/** The order of all rows, and the contents of only those near the ones in sight. So a change costs little in any fleet. */
export function useRows(filter: { agent: string | undefined; search: string }, folded: string[]) {
  const known = useRef(new Map<string, Row>()).current;
  const [blocks, setBlocks] = useState({ first: 0, last: 0 });
  // A branch changes without the host's knowing.
  const tick = useTick();
  const keep = <Answer extends { rows: Row[] }>(answer: Answer) => {
    for (const row of answer.rows) known.set(row.id, row);
    return answer;
  };

  const whole = useResource(() => call("board.outline", filter).then(keep), TOPICS, `${tick} ${filter.search}`);
  const top = useOpening()?.board;
  const outline = { ...whole, value: whole.value ?? (top && keep(top)) };
  const groups: Group[] | undefined = outline.value?.groups;
  const lines = useMemo(
    () =>
      (groups ?? [])
        .filter((group) => sizeOf(group) > 0)
        .flatMap((group): Line[] => (folded.includes(group.name) ? [group] : [group, ...group.ids])),
    [groups, folded.join()],
  );

  const ids = lines
    .slice(Math.max(0, blocks.first - 1) * BLOCK_ROWS, (blocks.last + 2) * BLOCK_ROWS)
    .filter((line) => typeof line === "string")
    .filter((id) => !outline.value?.rows.some((row) => row.id === id));
  const near = useResource(
    async () => ids.length > 0 && call("board.rows", { ids }).then(keep),
    TOPICS,
    `${tick} ${ids}`,
  );

  return {
    outline: near.error ? { ...outline, error: near.error, retry: near.retry } : outline,
    lines,
    isWhole: groups?.every((group) => sizeOf(group) === group.ids.length),
    rowOf: (id: string) => known.get(id),
    onSight(firstLine: number, lastLine: number) {
      const [first = 0, last = 0] = [firstLine, lastLine].map((index) => Math.floor(index / BLOCK_ROWS));
      if (first !== blocks.first || last !== blocks.last) setBlocks({ first, last });
    },
  };
}
