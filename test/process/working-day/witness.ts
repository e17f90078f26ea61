import assert from "node:assert/strict";
import { collectPages } from "../../../src/overseer/api/paging";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import type { TestHost } from "../../support/test-host";

/** What the manual promises for each sort of card, stated here apart from the product's own constants. */
const PROMISES = {
  "the person's": { hiddenForMs: 0, mayBe: [] },
  alert: { hiddenForMs: 2 * MINUTE_MS, mayBe: ["card.silenced", "card.merged"] },
  // Two minutes to reach its overseer, and thirty for the reply.
  question: { hiddenForMs: 32 * MINUTE_MS, mayBe: ["card.answered"] },
  "finished turn": { hiddenForMs: 32 * MINUTE_MS, mayBe: ["card.answered", "card.silenced", "card.merged"] },
};
export type Sort = keyof typeof PROMISES;

/** Follows every card by true elapsed time, which no jump of the host's clock can change. */
export class Witness {
  elapsedMs = 0;
  readonly known: string[] = [];
  /** How each card came to light, counted. */
  readonly outcomes = new Map<string, number>();
  private readonly pending = new Map<string, { sort: Sort; dueMs: number }>();
  private readonly shown = new Set<string>();

  constructor(private readonly host: TestHost) {}

  expect(card: string, sort: Sort): void {
    if (this.known.includes(card)) return;
    this.known.push(card);
    this.pending.set(card, { sort, dueMs: this.elapsedMs + PROMISES[sort].hiddenForMs });
  }

  untilNextDeadline(): number {
    return Math.min(...[...this.pending.values()].map(({ dueMs }) => dueMs - this.elapsedMs));
  }

  /** Each card whose time is up is in the inbox, or was settled on the record in a way that its sort allows. */
  async check(): Promise<void> {
    const due = [...this.pending].filter(([, { dueMs }]) => dueMs <= this.elapsedMs);
    const inbox = await this.host.inbox();
    // One that has reached the person is theirs from then on.
    const vanished = [...this.shown].filter((card) => !inbox.some(({ id }) => id === card));
    for (const card of vanished) due.push([card, { sort: "the person's", dueMs: 0 }]);
    let ledger: Awaited<ReturnType<TestHost["ledger"]>> | undefined;
    for (const [card, { sort }] of due) {
      this.pending.delete(card);
      this.shown.delete(card);
      const shown = inbox.find(({ id }) => id === card);
      if (shown) {
        this.shown.add(card);
        this.count(`${sort}: ${shown.reason ?? "shown"}`);
        continue;
      }
      ledger ??= await collectPages((page) => this.host.person.call("ledger.list", page));
      const history = ledger.filter(({ cardId }) => cardId === card);
      const { actor, action, reason, mayBeWanted } = history[0];
      const isOverseersRight = PROMISES[sort].mayBe.includes(action) && (action === "card.answered" || mayBeWanted);
      const isSettled = actor === "person" || (reason !== null && (action === "card.withdrawn" || isOverseersRight));
      assert.ok(
        isSettled,
        `A card (${sort}) is hidden past its deadline: ${history.map((row) => row.action).reverse()}`,
      );
      this.count(`${sort}: ${action}`);
    }
  }

  private count(outcome: string): void {
    this.outcomes.set(outcome, (this.outcomes.get(outcome) ?? 0) + 1);
  }
}
