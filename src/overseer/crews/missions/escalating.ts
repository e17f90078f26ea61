import { codeOf, messageOf } from "../../base/errors";
import { fenced } from "../../base/text";
import { IS_OWED } from "../../sessions/deliveries";
import type { Crew } from "../crew";
import type { Domain } from "../domains";
import { LEFT_OUT } from "../view";
import { answersTo, endMission, openCardsOf, raiseFor } from "./cards";
import type { MissionNeeds } from "./needs";
import { dropDomain } from "./planning";

const [TRY_AGAIN, CANCEL] = [1, 2];
const WHOLE = "mission";

/** Takes a stuck domain, or with none the stuck mission, to the person. */
export function escalate(needs: MissionNeeds, crew: Crew, domain: Domain | undefined, why: string): void {
  const { crews, domains } = needs;
  const card = raiseFor(needs, crew, "crew-stuck", domain?.id ?? WHOLE, {
    title: `${crews.nameOf(crew)} is stuck${domain ? ` on ${domain.plan.name}` : ""}. Try again?`,
    body: `${why}\n\n${(domain ?? crew).trouble}`,
    options: [
      "Try again",
      "Cancel the mission",
      ...(domain && domains.of(crew).length > 1 ? ["Leave this part out"] : []),
    ],
    wordsWith: TRY_AGAIN,
  });
  if (domain) domains.update(domain, { escalation: card.id });
  else crews.update(crew, { isWithPerson: true });
}

/** Its worker carries on, with three more rounds. If that is gone, or `afresh` is set, a new one starts. */
export function retry(needs: MissionNeeds, domain: Domain, who: string, advice: string, afresh = false): undefined {
  const { spawning, crewLog, domains } = needs;
  const worker = domains.workerOf(domain);
  crewLog.add(
    domain.crewId,
    `${who} had ${domain.plan.name} ${afresh ? "start afresh" : "worked on again"}: ${advice}`,
  );
  domains.update(domain, { returns: 0 });
  if (worker && !afresh)
    return void spawning.tell(
      worker,
      who,
      [advice, domain.trouble && `What stopped it:\n${fenced(domain.trouble)}`].filter(Boolean).join("\n\n"),
    );
  domains.stop(domain, "It starts afresh.");
  domains.update(domain, { workerId: null, review: null, advice });
}

export function settleEscalations(needs: MissionNeeds, crew: Crew): undefined {
  const { store, agents, messages, crews, domains } = needs;
  for (const { card, about, choice, words } of answersTo(needs, crew, "crew-stuck")) {
    const domain = domains.of(crew).find(({ escalation }) => escalation === card.id);
    if (choice === CANCEL) return void endMission(needs, crew, "cancelled", "The person gave it up.", "person");
    if (about === WHOLE && crew.stage === "stuck") {
      if (words) messages.fromPerson(agents.ensureSession(agents.get(crew.id)).id, words);
      if (words) crews.update(crew, { isWithPerson: false });
      else crews.moveTo(crew, "working");
    } else if (domain && choice !== TRY_AGAIN) {
      dropDomain(needs, domain, LEFT_OUT);
      if (domains.of(crew).length === 0)
        return void endMission(needs, crew, "cancelled", "No part of it is left.", "person");
    } else if (domain) {
      try {
        store.transaction(() => retry(needs, domain, "The person", words ?? "Try again."));
      } catch (error) {
        if (codeOf(error) !== "refused") throw error;
        escalate(needs, crew, domain, `It could not be tried again. ${messageOf(error)}`);
      }
    }
  }
}

/** A lead that has had its turn and done nothing, or cannot have one, must not leave a mission to rot. */
export function failOpen(needs: MissionNeeds, crew: Crew): void {
  const { cards, agents, deliveries, runs, crews, domains } = needs;
  const session = agents.ensureSession(agents.get(crew.id));
  const isOwed = deliveries.where(`${IS_OWED} AND session_id = ?`, [session.id]).length > 0;
  const isAsking = crew.proposal !== null || cards.count("status = 'open' AND session_id = ?", [session.id]) > 0;
  if (isAsking || (session.trouble === null && (isOwed || runs.isBusy(session.id)))) return;
  const why = session.trouble ? "Its lead cannot run." : "Its lead did nothing about it.";
  for (const domain of domains.of(crew))
    if (domain.trouble !== null && domain.escalation === null && domains.stateOf(domain) === "stuck")
      escalate(needs, crew, domain, why);
  if (crew.isWithPerson) return;
  if (crew.stage === "stuck") escalate(needs, crew, undefined, why);
  if (crew.stage !== "planning" || session.trouble || openCardsOf(needs, crew).length > 0) return;
  crews.update(crew, { isWithPerson: true });
  const body = `Its lead stopped without one. Write to it in the hub. It last said:\n${session.lastMessage ?? "Nothing."}`;
  raiseFor(needs, crew, "crew-trouble", "planning", { title: `${crews.nameOf(crew)} has no plan yet`, body });
}
