import { HOUR_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { newId } from "../../base/ids";
import { type DueAt, earliest } from "../../base/reconcile";
import { fill } from "../../base/text";
import { durationText } from "../../base/times";
import type { Cards } from "../../inbox/cards";
import type { Wake, Wakes } from "../../schedules/wakes";
import { type Deliveries, IS_OWED } from "../../sessions/deliveries";
import type { Session } from "../../sessions/session";
import type { Store } from "../../store/store";
import type { Agent, Agents } from "../agents";
import askedPrompt from "./prompts/asked.md";
import beginPrompt from "./prompts/begin.md";
import dismissedPrompt from "./prompts/dismissed.md";
import unplannedPrompt from "./prompts/unplanned.md";
import type { ShellWatches, Watch } from "./watches";

export const MOST_WAKES = 20;
const OWN = "own";
/** The wake of an agent that has set none. */
export const UNPLANNED = "unplanned";

interface Needs {
  store: Store;
  agents: Agents;
  cards: Cards;
  deliveries: Deliveries;
  wakes: Wakes;
  shellWatches: ShellWatches;
  /** Its mission wakes a crew's lead, so no hourly wake need. */
  isLead(agent: Agent): boolean;
}

/** One that waits for a yes may never wake it. */
const isAllowed = ({ cardId }: Watch) => cardId === null;

function promptOf({ id, purpose, repeats, waitMs, note }: Wake): string {
  if (purpose === UNPLANNED) return unplannedPrompt.trim();
  const which = repeats ? `Your wake ${id}, which repeats every ${durationText(waitMs)},` : `Your wake ${id}`;
  return `${which} is due.${note ? ` Your note on it: ${JSON.stringify(note)}` : ""}`;
}

/** Turns a standing agent's due wakes, and its watches' news, into deliveries. */
export class OwnWakes {
  constructor(private readonly needs: Needs) {}

  of({ id }: Agent): Wake[] {
    return this.needs.wakes.of(id).filter(({ purpose }) => purpose === OWN || purpose === UNPLANNED);
  }

  /** It replaces one of the same kind and note, so that setting the next wake each turn piles none up. */
  set(agent: Agent, wake: Pick<Wake, "waitMs" | "repeats"> & { note: string | null }): string {
    const { wakes } = this.needs;
    const isReplaced = ({ purpose, repeats, note }: Wake) =>
      purpose === UNPLANNED || (repeats === wake.repeats && note === wake.note);
    const same = this.of(agent).find((each) => each.repeats && isReplaced(each));
    if (!same) for (const each of this.of(agent).filter(isReplaced)) wakes.cancel(each);
    if (!same && this.of(agent).length >= MOST_WAKES)
      throw new OverseerError("refused", `You have ${MOST_WAKES} wakes. Cancel one first.`);
    const id = same?.id ?? newId("wake");
    wakes.set({ ...wake, id, agentId: agent.id, purpose: OWN });
    return id;
  }

  wakeNow(agent: Agent): void {
    this.tell(this.needs.agents.ensureSession(agent), askedPrompt.trim());
  }

  reconcile(): DueAt {
    const { store, agents, wakes } = this.needs;
    for (const agent of agents.deleted()) for (const wake of this.of(agent)) wakes.cancel(wake);
    const running = agents.all().filter(({ kind, switchedOn }) => kind === "agent" && switchedOn);
    return earliest(running.map((agent) => store.transaction(() => this.keep(agent, agents.ensureSession(agent)))));
  }

  private keep(agent: Agent, session: Session): DueAt {
    const { agents, deliveries, wakes, shellWatches } = this.needs;
    const owed = () => deliveries.where(`${IS_OWED} AND session_id = ?`, [session.id]);
    if (!agent.hasBegun) {
      const hasJob = agent.settings.job || agent.settings.purpose;
      // With no job it has nothing to wake for, until somebody writes.
      if (!hasJob && owed().length === 0 && session.promptedAt === 0) return undefined;
      if (hasJob && deliveries.queued(session.id).length === 0) this.tell(session, beginPrompt.trim());
      agents.update(agent, { hasBegun: true });
    }
    this.tellOfDismissed(session);
    const unplanned = this.of(agent).find(({ purpose }) => purpose === UNPLANNED);
    const hasPlans =
      this.needs.isLead(agent) ||
      this.of(agent).some(({ purpose }) => purpose === OWN) ||
      shellWatches.of(agent.id).some(isAllowed);
    if (unplanned && (hasPlans || owed().length > 0)) wakes.cancel(unplanned);
    else if (!unplanned && !hasPlans && owed().length === 0)
      wakes.set({ id: newId("wake"), agentId: agent.id, purpose: UNPLANNED, waitMs: HOUR_MS, repeats: false });
    // Nothing piles up behind a long turn or a pause: it stays due, and comes once.
    if (owed().some(({ status, origin }) => status === "queued" && origin === "keeper")) return undefined;
    for (const wake of wakes.due(agent.id)) {
      if (wake.purpose !== OWN && wake.purpose !== UNPLANNED) continue;
      this.tell(session, promptOf(wake));
      wakes.markFired(wake);
    }
    return shellWatches.deliverNews(agent.id, (text) => this.tell(session, text));
  }

  /** It may be waiting for the answer, with no wake for days. */
  private tellOfDismissed(session: Session): void {
    const { cards } = this.needs;
    const isUntold = "status = 'dismissed' AND acted_on = 0 AND topic = 'ask' AND session_id = ?";
    for (const card of cards.where(isUntold, [session.id])) {
      cards.markActedOn(card);
      this.tell(session, fill(dismissedPrompt, { question: JSON.stringify(card.title) }).trim());
    }
  }

  private tell({ id }: Session, text: string): void {
    this.needs.deliveries.enqueue({ sessionId: id, origin: "keeper", text, cardId: null });
  }
}
