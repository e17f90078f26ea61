import { type Crew, isOver } from "../crew";
import { whyMissionWaits } from "../view";
import { settleBudget } from "./budget";
import { advance } from "./building";
import { endMission, openCardsOf } from "./cards";
import { failOpen, settleEscalations } from "./escalating";
import { integrationOf } from "./integrating";
import { clearingOf, openingOf } from "./leading";
import { mergeOf, settleMerge } from "./merging";
import type { Job, MissionNeeds } from "./needs";
import { settlePlan } from "./planning";

/** The stage in which a card has a point, by its topic or by what it is about. */
const STAGE_OF: Record<string, Crew["stage"]> = { "crew-merge": "ready", mission: "stuck", planning: "planning" };

/** Advances each domain, and the stage with them. Returns the slow work that one of them needs. */
function settleDomains(needs: MissionNeeds, crew: Crew): Job | undefined {
  const { crews, domains } = needs;
  const [all, { stage }] = [domains.of(crew), crew];
  const isVerified = all.every((domain) => domains.stateOf(domain) === "verified");
  const isReworked = all.some((domain) => domain.evidence && domains.stateOf(domain) !== "verified");
  const [job] = all.flatMap((domain) => advance(needs, crew, domain) ?? []);
  if (stage === "working" && isVerified) crews.moveTo(crew, "integrating");
  const isOutdated = stage === "stuck" ? isReworked : (stage === "integrating" || stage === "ready") && !isVerified;
  if (isOutdated) crews.moveTo(crew, "working");
  return job;
}

function withdrawOutdated(needs: MissionNeeds, crew: Crew): void {
  for (const card of openCardsOf(needs, crew)) {
    const stage = STAGE_OF[card.topic] ?? STAGE_OF[card.key?.split(" ")[1] ?? ""];
    const isPlanned = stage === "planning" && crew.proposal !== null;
    if (stage && (stage !== crew.stage || isPlanned)) needs.cards.withdraw(card, "The mission has moved on.");
  }
}

/** Makes every quick change that is due, and returns the slow one that comes next. */
export function settle(needs: MissionNeeds, id: string): Job | undefined {
  const { agents, sessions, runs, crews } = needs;
  // Each step reads the crew as the one before left it.
  const step = <Result>(act: (needs: MissionNeeds, crew: Crew) => Result) => {
    const crew = crews.ledBy(id);
    return crew && !isOver(crew) ? act(needs, crew) : undefined;
  };
  if (!agents.find(id)) step((_, crew) => endMission(needs, crew, "cancelled", "Its lead was deleted."));
  step(settlePlan);
  step(settleEscalations);
  const building = step(settleDomains);
  for (const act of [settleMerge, settleBudget, failOpen, withdrawOutdated]) step(act);
  const crew = crews.ledBy(id);
  if (!crew) return undefined;
  if (isOver(crew)) return runs.has(sessions.findByKey("managed", id)?.id ?? "") ? undefined : clearingOf(needs, crew);
  if (crew.stage === "merging") return mergeOf(needs, crew);
  if (whyMissionWaits(needs, crew)) return undefined;
  if (crew.stage === "starting") return openingOf(needs, crew);
  if (crew.stage === "integrating") return integrationOf(needs, crew);
  return crew.stage === "working" ? building : undefined;
}
