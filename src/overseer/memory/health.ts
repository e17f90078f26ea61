import { type Clock, HOUR_MS } from "../base/clock";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { MemoryAccess } from "./access";
import type { Owner } from "./owner";
import type { MemoryProgress } from "./progress";

const TOPIC = "memory-unreadable";
const BEHIND_AFTER_HOURS = 6;

interface Needs {
  clock: Clock;
  cards: Cards;
  memoryAccess: MemoryAccess;
  memoryProgress: MemoryProgress;
}

/** What is wrong with a memory, for its agent and for the person. */
export class MemoryHealth {
  private readonly loadFailures = new Map<Owner, string>();

  constructor(private readonly needs: Needs) {}

  /** One card stands for a failure, however often it is met, until a load succeeds. */
  noteLoad(owner: Owner, failure: string | undefined): void {
    const { cards, memoryAccess } = this.needs;
    const open = cards.findOpen(TOPIC, owner);
    if (failure === undefined) {
      this.loadFailures.delete(owner);
      cards.withdraw(open, "The memory loads again.");
      return;
    }
    if (!open && !this.loadFailures.has(owner)) {
      const title = `The memory of ${memoryAccess.nameOf(owner)} could not be loaded`;
      const body = `Its agents work without your rules until it loads. ${oneLine(failure, 1000)}`;
      cards.raise({ kind: "alert", topic: TOPIC, key: owner, title, body, source: KEEPER, isForPerson: true });
    }
    this.loadFailures.set(owner, failure);
  }

  /** A sentence, or nothing while the scribe keeps up or is off. */
  scribeTrouble(owner: Owner): string {
    const { scribeState, failure, unreadSince } = this.needs.memoryProgress.of(owner);
    if (scribeState === "off") return "";
    const effect = "so what was said lately may be missing from the memory";
    if (failure) return `The scribe's last pass failed, ${effect}. It said: ${JSON.stringify(oneLine(failure, 300))}`;
    const isBehind = unreadSince !== null && this.needs.clock.now() - unreadSince >= BEHIND_AFTER_HOURS * HOUR_MS;
    return isBehind ? `Conversation has been unread for over ${BEHIND_AFTER_HOURS} hours, ${effect}.` : "";
  }
}
