import { MINUTE_MS } from "../../base/clock";
import type { Round } from "./records";

export const POSTPONEMENT_MS = 15 * MINUTE_MS;
const MOST_POSTPONEMENTS = 3;
const MOST_RUNNING = 2;

export interface StartFacts extends Pick<Round, "postponements" | "postponedAt"> {
  now: number;
  /** Why the one to be reviewed could not read the findings. */
  whyAway: string | undefined;
  running: number;
  isBusy: boolean;
}

export type Step =
  | { type: "start"; lateBecause?: string }
  | { type: "wait"; until: number }
  | { type: "hold" | "postpone"; reason: string };

/** What clears by itself postpones a round three times. A stopped agent holds it for as long as it is stopped. */
export function nextStep({ now, whyAway, running, isBusy, postponements, postponedAt }: StartFacts): Step {
  if (whyAway) return { type: "hold", reason: `It waits until its agent runs. ${whyAway}` };
  if (postponedAt !== null && postponedAt <= now && now < postponedAt + POSTPONEMENT_MS)
    return { type: "wait", until: postponedAt + POSTPONEMENT_MS };
  const reason = (running >= MOST_RUNNING && "Two reviews are running already.") || (isBusy && "The machine is busy.");
  if (reason && postponements < MOST_POSTPONEMENTS) return { type: "postpone", reason };
  const times = postponements === 1 ? "once" : `${postponements} times`;
  return postponements === 0
    ? { type: "start" }
    : { type: "start", lateBecause: `It started late, postponed ${times}.` };
}
