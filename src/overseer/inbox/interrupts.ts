import { z } from "zod";
import type { Clock } from "../base/clock";
import { KEEPER } from "../ledger/ledger";
import type { Store } from "../store/store";
import type { Card } from "./card";
import type { Cards } from "./cards";

export const interruptTables = [
  "CREATE TABLE interrupts (agent_id TEXT PRIMARY KEY, day TEXT NOT NULL, used INTEGER NOT NULL)",
];

/** The overseer whose allowance a card's notification comes out of. */
export interface InterruptBudget {
  agentId: string;
  name: string;
  perDay: number;
}

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  /** Undefined for a card that is exempt. */
  budgetFor(card: Card): InterruptBudget | undefined;
}

/** How often each overseer has interrupted the person since local midnight. */
export class Interrupts {
  constructor(private readonly needs: Needs) {}

  usedToday(agentId: string): number {
    const sql = "SELECT used FROM interrupts WHERE agent_id = ? AND day = ?";
    return this.needs.store.get(z.object({ used: z.int() }), sql, [agentId, this.today()])?.used ?? 0;
  }

  /** Of cards that would share one notification, returns those that may be in it. It counts once for each overseer. */
  admit(batch: Card[]): Card[] {
    const { store, cards, budgetFor } = this.needs;
    const charged = new Set<string>();
    return batch.filter((card) => {
      const budget = budgetFor(card);
      if (!budget || charged.has(budget.agentId)) return true;
      const used = this.usedToday(budget.agentId);
      if (used >= budget.perDay) {
        const reason = `${budget.name} has used its ${budget.perDay} notifications for today.`;
        cards.record(card, KEEPER, "card.unannounced", { reason });
        return false;
      }
      charged.add(budget.agentId);
      store.run("INSERT OR REPLACE INTO interrupts VALUES (?, ?, ?)", [budget.agentId, this.today(), used + 1]);
      return true;
    });
  }

  private today(): string {
    return new Date(this.needs.clock.now()).toDateString();
  }
}
