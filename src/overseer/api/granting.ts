import { codeOf, messageOf, OverseerError } from "../base/errors";
import type { Log } from "../base/log";
import type { Caller, Proposal } from "../base/operation";
import { type Approval, type Approvals, digestOf } from "../inbox/approvals";
import type { Card } from "../inbox/card";
import type { Deliveries } from "../sessions/deliveries";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import type { Dispatcher } from "./dispatcher";

const THE_PERSON: Caller = { role: "person", name: "person" };
// The approval stands, and the next pass or the next host tries again.
const PASSING = new Set<string | undefined>(["storage", "no-host"]);

interface Needs {
  store: Store;
  log: Log;
  approvals: Approvals;
  sessions: Sessions;
  deliveries: Deliveries;
}

/** Makes each approved change, once, as the person's own call. */
export class Granting {
  private readonly underWay = new Set<string>();

  constructor(
    private readonly needs: Needs,
    private readonly dispatcher: Dispatcher,
  ) {}

  reconcile(): undefined {
    const { store, log, approvals } = this.needs;
    for (const { approval, isGranted } of approvals.decided()) {
      if (!isGranted) store.transaction(() => this.tell(approvals.useUp(approval), "did not approve"));
      if (!isGranted || this.underWay.has(approval.cardId)) continue;
      this.underWay.add(approval.cardId);
      // Preparing can take seconds, which the keeper must not wait for.
      void this.apply(approval)
        .catch((error: unknown) => log("warn", `The change of ${approval.cardId} waits: ${messageOf(error)}`))
        .finally(() => this.underWay.delete(approval.cardId));
    }
  }

  private async apply(approval: Approval): Promise<void> {
    const { store, approvals } = this.needs;
    const useGrant = (proposal: Proposal | undefined) => {
      const card = approvals.useUp(approval);
      if (!card || !proposal || digestOf(proposal) !== approval.shown)
        throw new OverseerError("refused", "Things have changed, so it would no longer do what the card showed.");
      this.tell(card, "approved, and it is done");
    };
    try {
      await this.dispatcher.call({
        name: approval.operation,
        input: approval.input,
        identity: { role: "person", key: "person", caller: () => THE_PERSON },
        requestKey: undefined,
        abandoned: new AbortController().signal,
        useGrant,
      });
    } catch (error) {
      if (PASSING.has(codeOf(error))) throw error;
      store.transaction(() => {
        const card = approvals.useUp(approval);
        if (card) approvals.tellOfFailure(card, messageOf(error));
        this.tell(card, "approved, but it could not be done");
      });
    }
  }

  /** Only a session that we run can be told. */
  private tell(card: Card | undefined, outcome: string): void {
    const { sessions, deliveries } = this.needs;
    const session = sessions.find(card?.sessionId);
    if (!card || session?.origin !== "managed") return;
    const text = `About the change that you asked for (${card.id}): the person ${outcome}.`;
    deliveries.enqueue({ sessionId: session.id, origin: "keeper", text, cardId: null });
  }
}
