import { z } from "zod";

export const checkInKind = z.enum(["heartbeat", "review"]);
export type CheckInKind = z.infer<typeof checkInKind>;

const DAY_MINUTES = 24 * 60;
/** An overseer can neither run up a bill by pacing itself, nor put itself to sleep for good. */
export const OWN_PACE_MINUTES = { least: 5, most: DAY_MINUTES };

export const checkIn = z.object({
  id: z.string(),
  kind: checkInKind,
  everyMinutes: z.number(),
  /** `pace` is the overseer's own choice. Only an `extra` one can be removed. */
  setBy: z.enum(["fleet", "settings", "pace", "extra"]),
});
export type CheckIn = z.infer<typeof checkIn>;

type Cadences<Minutes> = Record<`${CheckInKind}Minutes`, Minutes>;

export interface PlanFacts {
  agentId: string;
  fleet: Cadences<number>;
  own: Cadences<number | null>;
  pacedMinutes: number | null;
  extras: Omit<CheckIn, "setBy">[];
}

/** An overseer's check-ins follow from its settings, so none can go missing or run out. */
export function planCheckIns({ agentId, fleet, own, pacedMinutes, extras }: PlanFacts): CheckIn[] {
  const required = (kind: CheckInKind): CheckIn => ({
    id: `${agentId}:${kind}`,
    kind,
    everyMinutes: own[`${kind}Minutes`] ?? fleet[`${kind}Minutes`],
    setBy: own[`${kind}Minutes`] === null ? "fleet" : "settings",
  });
  const [heartbeat, review] = [required("heartbeat"), required("review")];
  // A heartbeat of 0 means "never wake this one". Only a review set for this very overseer is more explicit.
  const isNeverWoken = heartbeat.everyMinutes === 0;
  return [
    pacedMinutes && !isNeverWoken ? { ...heartbeat, everyMinutes: pacedMinutes, setBy: "pace" } : heartbeat,
    isNeverWoken && review.setBy === "fleet" ? { ...review, everyMinutes: 0 } : review,
    ...extras.map((extra): CheckIn => ({ ...extra, setBy: "extra" })),
  ];
}

/** The most: check-ins that fall together share a turn, and a quiet one may be skipped. */
export function turnsADay(plan: CheckIn[]): number {
  return Math.ceil(plan.reduce((sum, { everyMinutes }) => sum + (everyMinutes && DAY_MINUTES / everyMinutes), 0));
}

export function cadenceText(minutes: number): string {
  if (minutes === 0) return "never";
  const [count, unit] = minutes % 60 === 0 ? [minutes / 60, "hour"] : [minutes, "minute"];
  return count === 1 ? `every ${unit}` : `every ${count} ${unit}s`;
}

export function costText(turns: number, skipsWhenQuiet: boolean): string {
  if (turns === 0) return "No turns go on check-ins.";
  const most = `Up to ${turns} ${turns === 1 ? "turn" : "turns"} a day`;
  return skipsWhenQuiet ? `${most}, and none while nothing happens.` : `${most}, even when nothing happens.`;
}
