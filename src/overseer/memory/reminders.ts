import { messageOf } from "../base/errors";
import type { Deliveries } from "../sessions/deliveries";
import type { ContextLoss, Preamble } from "../sessions/preamble";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { MemoryAccess } from "./access";
import { type Copy, composeDelivery, type DeliveryNeeds } from "./delivery";
import type { MemoryHealth } from "./health";
import type { Owner } from "./owner";
import type { MemoryProgress } from "./progress";

const UNCHANGED = "Your memory is unchanged.";

interface Needs extends DeliveryNeeds {
  sessions: Sessions;
  deliveries: Deliveries;
  memoryAccess: MemoryAccess;
  memoryProgress: MemoryProgress;
  memoryHealth: MemoryHealth;
}

type Receipts = Map<Owner, { copy: Copy; at: number; trouble: string; isLead: boolean }>;

/**
 * What each conversation is owed of its memories. Receipts are not stored: with none, the whole memory is owed, which
 * is right after a restart of the host too.
 */
export class Reminders {
  private readonly receipts = new Map<string, Receipts>();

  constructor(private readonly needs: Needs) {}

  /** It changes no receipt until it is accepted. */
  preambleFor(session: Session, { room = Number.POSITIVE_INFINITY, isMidTurn = false } = {}): Preamble {
    const { clock, deliveries, memoryAccess, memoryHealth } = this.needs;
    const access = memoryAccess.of(session);
    if (!access) return { text: "", accept() {} };
    const receipts: Receipts = this.receipts.get(session.id) ?? new Map();
    this.receipts.set(session.id, receipts);
    const onItsWay = [...(isMidTurn ? [] : deliveries.sent(session.id)), ...deliveries.queued(session.id)];
    const given: Receipts = new Map();
    const parts: string[] = [];
    for (const owner of new Set([access.own, ...access.alsoGiven])) {
      const name = memoryAccess.nameOf(owner);
      const isLead = owner === access.own && access.part === "lead";
      // One who has become the lead starts with all of it.
      const receipt = receipts.get(owner)?.isLead === isLead ? receipts.get(owner) : undefined;
      let failure: string | undefined;
      try {
        const { text, copy, isEmpty } = composeDelivery(this.needs, {
          ...{ owner, name, isLead, had: receipt?.copy, room: room - parts.join("").length },
          isOnItsWay: (words) => onItsWay.some(({ text, createdAt }) => text === words.text && createdAt <= words.at),
        });
        const trouble = isLead ? memoryHealth.scribeTrouble(owner) : "";
        const saysSo = owner === access.own && session.origin === "managed" && !isEmpty;
        parts.push(text || (saysSo ? UNCHANGED : ""), trouble === receipt?.trouble ? "" : trouble);
        given.set(owner, { copy, at: clock.now(), trouble, isLead });
      } catch (error) {
        failure = messageOf(error);
        parts.push(
          `The memory of ${name} could not be loaded, so you may lack the person's rules. They have been told.`,
        );
      }
      memoryHealth.noteLoad(owner, failure);
    }
    return {
      text: parts.filter(Boolean).join("\n\n"),
      // After a loss these receipts are nobody's, so a late acceptance changes nothing.
      accept() {
        for (const [owner, receipt] of given) receipts.set(owner, receipt);
      },
    };
  }

  noteLoss(session: Session, loss: ContextLoss): void {
    const { clock, memoryAccess, memoryProgress } = this.needs;
    this.receipts.delete(session.id);
    const access = loss === "compaction" ? memoryAccess.of(session) : undefined;
    if (access?.part === "lead") memoryProgress.report(access.own, { compactedAt: clock.now() });
  }

  /** When a conversation last accepted this memory, and whether its lead is owed all of it. */
  reach(owner: Owner): { deliveredAt: number | null; isOwed: boolean } {
    const times = [...this.receipts.values()].flatMap((receipts) => receipts.get(owner)?.at ?? []);
    const lead = this.needs.memoryAccess.leadOf(owner);
    const isOwed = lead ? !this.receipts.get(lead.id)?.has(owner) : times.length === 0;
    return { deliveredAt: times.length > 0 ? Math.max(...times) : null, isOwed };
  }

  forgetEnded(): void {
    for (const id of this.receipts.keys())
      if ((this.needs.sessions.find(id)?.state ?? "ended") === "ended") this.receipts.delete(id);
  }
}
