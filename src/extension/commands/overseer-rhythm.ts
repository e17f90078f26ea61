import type { HostAccess } from "../host-access";
import { ask, pick } from "../prompts";

const OFFERED_MINUTES = [5, 15, 60, 0];
const WEEK_MINUTES = 7 * 24 * 60;

/** Offers heartbeats, each with the turns a day that it takes. Null is the fleet's, and undefined means cancelled. */
export async function chooseRhythm(host: HostAccess, title: string): Promise<number | null | undefined> {
  async function itemFor(minutes: number | null) {
    const { everyMinutes, cadence, cost } = await host.call("checkIns.estimate", { heartbeatMinutes: minutes });
    const label = cadence.replace(/^./, (first) => first.toUpperCase());
    return { label, description: minutes === null ? "the fleet's default" : "", detail: cost, everyMinutes, minutes };
  }
  const usual = await itemFor(null);
  const others = await Promise.all(OFFERED_MINUTES.filter((each) => each !== usual.everyMinutes).map(itemFor));
  const another = { label: "Another rhythm…", minutes: undefined };
  const placeHolder = "Questions and alerts reach it at once, whatever you choose.";
  const chosen = await pick([usual, ...others, another], { title, placeHolder });
  if (chosen !== another) return chosen?.minutes;

  const isMinutes = (typed: string) => /^\s*\d+\s*$/.test(typed) && Number(typed) <= WEEK_MINUTES;
  const typed = await ask({
    title,
    prompt: "The minutes between heartbeats, or 0 for never.",
    validateInput: (text) => (isMinutes(text) ? null : `Give a whole number from 0 to ${WEEK_MINUTES}.`),
  });
  return typed === undefined ? undefined : Number(typed);
}
