import { z } from "zod";
import { durationText, localTime } from "../../base/times";
import { dueAtOf } from "../../schedules/wakes";
import type { Agent } from "../agents";
import { type OwnWakes, UNPLANNED } from "./own-wakes";
import type { ShellWatches } from "./watches";

/** A wake or a watch, as the person and its agent see it. */
export const plan = z.object({
  id: z.string(),
  kind: z.enum(["wake", "repeat", "watch", "unplanned"]),
  /** When it comes, in words. */
  when: z.string(),
  nextAt: z.number().nullable(),
  command: z.string().nullable(),
  note: z.string().nullable(),
});
type Plan = z.infer<typeof plan>;

export function plansOf(
  { ownWakes, shellWatches }: { ownWakes: OwnWakes; shellWatches: ShellWatches },
  agent: Agent,
): Plan[] {
  const wakes = ownWakes.of(agent).map((wake): Plan => {
    const { id, purpose, repeats, waitMs, note = null } = wake;
    const nextAt = dueAtOf(wake);
    const when = `${repeats ? `every ${durationText(waitMs)}, next ` : ""}at ${localTime(nextAt).slice(0, 16)}`;
    if (purpose !== UNPLANNED) return { id, kind: repeats ? "repeat" : "wake", when, nextAt, command: null, note };
    return { id, kind: "unplanned", when, nextAt, command: null, note: "It has set no wake of its own." };
  });
  const watching = shellWatches.of(agent.id).map(({ id, command, note, everyMs, cardId }): Plan => {
    const when = everyMs === null ? "on each line" : `on a change, looking every ${durationText(everyMs)}`;
    return { id, kind: "watch", when: cardId ? `${when}, once it is allowed` : when, nextAt: null, command, note };
  });
  return [...wakes, ...watching];
}
