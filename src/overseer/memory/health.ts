import { type Clock, HOUR_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { MemoryAccess } from "./access";
import type { Owner } from "./owner";
import type { MemoryProgress } from "./progress";

const TOPIC = "memory-health";
const BEHIND_AFTER_HOURS = 6;

interface Needs {
  clock: Clock;
  cards: Cards;
  memoryAccess: MemoryAccess;
  memoryProgress: MemoryProgress;
}

/** What is wrong with a memory, for its agent and for the person. One card stands for a spell of trouble of any kind. */
export class MemoryHealth {
  private readonly loadFailures = new Map<Owner, string>();

  constructor(private readonly needs: Needs) {}

  noteLoad(owner: Owner, failure: string | undefined): void {
    if (failure === this.loadFailures.get(owner)) return;
    if (failure === undefined) this.loadFailures.delete(owner);
    else this.loadFailures.set(owner, failure);
    this.keepCard(owner);
  }

  /** A sentence, or nothing while the scribe keeps up or is off. */
  scribeTrouble(owner: Owner): string {
    const { scribeState, failure } = this.needs.memoryProgress.of(owner);
    const { memoryAccess } = this.needs;
    if (scribeState === "off" || !memoryAccess.isOn(owner) || !memoryAccess.leadOf(owner)) return "";
    const effect = "so what was said lately may be missing from the memory";
    if (failure) return `The scribe's last pass failed, ${effect}. It said: ${JSON.stringify(oneLine(failure, 300))}`;
    const isBehind = this.needs.clock.now() >= (this.behindAt(owner) ?? Number.POSITIVE_INFINITY);
    return isBehind ? `Conversation has been unread for over ${BEHIND_AFTER_HOURS} hours, ${effect}.` : "";
  }

  reconcile(): DueAt {
    const owners = this.needs.memoryProgress.owners();
    for (const owner of owners) this.keepCard(owner);
    return earliest(owners.map((owner) => this.behindAt(owner)).filter((at) => at && at > this.needs.clock.now()));
  }

  private behindAt(owner: Owner): number | undefined {
    const { unreadSince, catchingUpUntil } = this.needs.memoryProgress.of(owner);
    return unreadSince === null
      ? undefined
      : Math.max(unreadSince + BEHIND_AFTER_HOURS * HOUR_MS, catchingUpUntil ?? 0);
  }

  private keepCard(owner: Owner): void {
    const { clock, cards, memoryAccess, memoryProgress } = this.needs;
    const failure = this.loadFailures.get(owner);
    const body = failure
      ? `It could not be loaded, so its agents work without your rules. ${oneLine(failure, 1000)}`
      : this.scribeTrouble(owner);
    // Stored, so that a card which the person dismissed stays away after a restart too.
    if (!!body === (memoryProgress.of(owner).warnedAt !== null)) return;
    const title = `The memory of ${memoryAccess.nameOf(owner)} ${failure ? "could not be loaded" : "is falling behind"}`;
    if (body) cards.raise({ kind: "alert", topic: TOPIC, key: owner, title, body, source: KEEPER, isForPerson: true });
    else cards.withdraw(cards.findOpen(TOPIC, owner), "The memory is well again.");
    memoryProgress.report(owner, { warnedAt: body ? clock.now() : null });
  }
}
