import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import type { DueAt } from "../base/reconcile";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { raisedBy, type Session } from "../sessions/session";
import type { Store } from "../store/store";
import { localDay, type Pause, pauseText } from "./caps";
import type { Account, Spending } from "./spending";
import type { Usage } from "./usage";

const TOPIC = "spend";
const BREAKER_OPTIONS = ["Resume", "Leave it paused"];

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  ledger: Ledger;
  usage: Usage;
  spending: Spending;
  accounts(): Account[];
}

/** Tells the person once of each pause for spending, and takes the card back when the pause is over. */
export class SpendPauses {
  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { store, clock, cards, accounts } = this.needs;
    const all = accounts();
    for (const card of cards.awaitingAction(TOPIC)) {
      store.transaction(() => {
        cards.markActedOn(card);
        const account = all.find(({ id }) => id === card.key);
        const isYes = card.answeredBy === "person" && card.answer?.choices[0] === 1;
        if (account && isYes && this.isTripped(account)) this.resume(account, "person");
      });
    }
    for (const card of cards.where("status = 'open' AND topic = ?", [TOPIC])) {
      const account = all.find(({ id }) => id === card.key);
      if (!account) cards.withdraw(card, "Its agent was deleted.");
      else if (!account.session && card.kind === "alert") cards.withdraw(card, "Its agent was switched off.");
    }
    for (const { id, session } of all) if (session) store.transaction(() => this.tell(id, session));
    return localDay(clock.now()).end;
  }

  resume(account: Account, actor: string): void {
    const { cards, ledger, usage, spending } = this.needs;
    const { id, name, session } = account;
    if (!this.isTripped(account)) {
      const why = session && spending.whyNot(session);
      throw new OverseerError("refused", `${name}'s breaker has not tripped. ${why ?? ""}`.trim());
    }
    spending.note(id, undefined, usage.latestOwn(id)?.seq);
    cards.withdraw(cards.findOpen(TOPIC, id), "It was resumed.");
    const summary = `Resumed ${name} after its breaker tripped`;
    ledger.record({ actor, action: "spend.resumed", summary, sessionId: session?.id ?? null });
  }

  private isTripped({ id, session }: Account): boolean {
    const { spending } = this.needs;
    return (session ? spending.pauseOf(session) : spending.noted(id))?.cause === "breaker";
  }

  private tell(agentId: string, session: Session): void {
    const { cards, ledger, spending } = this.needs;
    const [pause, noted] = [spending.pauseOf(session), spending.noted(agentId)];
    if (pause?.because === noted?.because) return;
    spending.note(agentId, pause);
    const open = cards.findOpen(TOPIC, agentId);
    const deed = { actor: KEEPER, sessionId: session.id };
    if (!pause) {
      const reason = "It is within its limits again.";
      cards.withdraw(open, reason);
      ledger.record({ ...deed, action: "spend.resumed", summary: `Let ${session.name} carry on`, reason });
    } else if (noted && pause.cause !== "breaker") {
      // Another cap holds it now, which is no news.
      if (open) cards.rewrite(open, bodyOf(pause));
    } else {
      cards.withdraw(open, "Its breaker tripped.");
      ledger.record({ ...deed, action: "spend.paused", summary: `Paused ${session.name}`, reason: pauseText(pause) });
      const card = { topic: TOPIC, key: agentId, body: bodyOf(pause), ...raisedBy(session) };
      cards.raise(
        pause.cause === "breaker"
          ? {
              ...card,
              kind: "approval",
              title: `${session.name}'s spending spiked. Resume it?`,
              options: BREAKER_OPTIONS,
            }
          : { ...card, kind: "alert", title: `${session.name} has reached a daily spending limit` },
      );
    }
  }
}

function bodyOf(pause: Pause): string {
  return `${pauseText(pause)}\n\nUntil then, your messages to it wait, and any question that it would answer comes straight to you.`;
}
