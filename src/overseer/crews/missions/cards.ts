import type { Card, NewCard } from "../../inbox/card";
import { KEEPER } from "../../ledger/ledger";
import type { Crew } from "../crew";
import type { MissionNeeds } from "./needs";

export const CREW_TOPICS = ["crew-plan", "crew-budget", "crew-stuck", "crew-merge", "crew-trouble"] as const;
type Topic = (typeof CREW_TOPICS)[number];

const OF_CREW = "substr(key, 1, length(?1) + 1) = ?1 || ' '";

/** A card's key is its crew's id, and what exactly it is about. */
export function raiseFor(
  { cards, crews }: MissionNeeds,
  crew: Crew,
  topic: Topic,
  about: string,
  draft: Pick<NewCard, "title" | "body" | "options" | "wordsWith">,
): Card {
  return cards.raise({
    ...(draft.options ? { kind: "approval", reason: "Only you decide this." } : { kind: "alert" }),
    ...{ topic, key: `${crew.id} ${about}`, source: crews.nameOf(crew), project: crew.project, ...draft },
  });
}

export function openCardsOf({ cards }: Pick<MissionNeeds, "cards">, crew: Crew, topic?: Topic): Card[] {
  const open = cards.where(`status = 'open' AND ${OF_CREW}`, [crew.id]);
  return open.filter((card) => (topic ? [topic] : CREW_TOPICS).some((each) => each === card.topic));
}

/** Takes the person's answers, each once. Call it in the transaction that acts on them. */
export function answersTo({ cards, crewLog }: MissionNeeds, crew: Crew, topic: Topic) {
  const answered = cards.awaitingAction(topic).filter(({ key }) => key?.startsWith(`${crew.id} `));
  return answered.flatMap((card) => {
    cards.markActedOn(card);
    const [choice = 0] = card.answer?.choices ?? [];
    const words = card.answer?.words ?? null;
    if (card.answeredBy !== "person") return [];
    crewLog.add(crew.id, `${card.title} ${card.options[choice - 1]}.`, "event", "person");
    return { card, about: card.key?.slice(crew.id.length + 1), choice, words };
  });
}

/** Ends a mission. Its branches stay, and so does its memory. */
export function endMission(
  needs: MissionNeeds,
  crew: Crew,
  stage: "merged" | "cancelled",
  why: string,
  actor = KEEPER,
) {
  const { cards, ledger, agents, roster, crews, crewLog, crewTasks, domains } = needs;
  for (const domain of domains.of(crew)) domains.stop(domain, why);
  for (const task of crewTasks.of(crew.id).filter(({ kind, status }) => kind === "domain" && status === "open"))
    crewTasks.change(task, { status: "dropped", reason: why }, KEEPER);
  for (const card of openCardsOf(needs, crew)) cards.withdraw(card, why);
  crews.moveTo(crew, stage, { proposal: null });
  crewLog.add(crew.id, why, "event", actor);
  ledger.record({ actor, action: `crew.${stage}`, summary: crews.nameOf(crew), reason: why });
  const lead = agents.find(crew.id);
  if (lead) roster.setSwitch(lead, false, actor, { reason: why });
  if (lead && crew.overseer) crews.tell(crew.overseer, `Your crew ${JSON.stringify(lead.name)} is ${stage}.`);
}
