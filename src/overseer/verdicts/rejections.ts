import { ENGINE_RULES } from "../audit/engine-rules";
import type { Clock } from "../base/clock";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import { raisedBy, type Session } from "../sessions/session";
import type { Store } from "../store/store";
import { hookCarries } from "./hooks";
import type { Judgment, Watch, Watches } from "./watches";
import { cardBodyOf, cardEvidenceOf, flawCount } from "./wording";

export const AUDIT_TOPIC = "audit";
const MOST_ROUNDS = 3;
const SEND_BACK = "Send it back";
const WAIVE = "Waive ";
const MOST_WAIVERS_OFFERED = 4;
const OF_COMMANDS = [ENGINE_RULES.verify.id, ENGINE_RULES.treeChanged.id];

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  watches: Watches;
}

const canGoBack = (session: Session, { judgment }: Watch, isAtOnce: boolean) =>
  session.state !== "ended" &&
  (session.origin === "managed" || hookCarries(session, isAtOnce)) &&
  (judgment?.findings.some(({ isOwn }) => isOwn) ?? false);

/** The card that stands for a session's rejection, and what its answer does. */
export class Rejections {
  constructor(private readonly needs: Needs) {}

  raise(session: Session, watch: Watch, judgment: Judgment, reason: string | null = null, isAtOnce = false): Card {
    const { cards } = this.needs;
    const rules = new Set(judgment.findings.map(({ rule }) => rule).filter((rule) => !OF_COMMANDS.includes(rule)));
    const options = [
      ...(canGoBack(session, watch, isAtOnce) ? [SEND_BACK] : []),
      ...[...rules].slice(0, MOST_WAIVERS_OFFERED).map((rule) => WAIVE + rule),
    ];
    const open = cards.findOpen(AUDIT_TOPIC, session.id);
    // An option's number must never come to mean something else under the person's hand.
    if (open && open.options.join() !== options.join()) cards.withdraw(open, "A later audit found other flaws.");
    const whose = judgment.findings.some(({ isOwn }) => isOwn)
      ? `${session.name}'s changes`
      : `${session.name}'s checkout`;
    return cards.raise({
      kind: "alert",
      topic: AUDIT_TOPIC,
      key: session.id,
      title: `The audit found ${flawCount(judgment)} in ${whose}`,
      body: cardBodyOf(judgment),
      evidence: [cardEvidenceOf(judgment, watch.root)],
      options,
      answerable: options.length > 0,
      reason,
      isForPerson: true,
      ...raisedBy(session),
    });
  }

  /** With the project's consent, the card is answered before the person sees it. */
  raiseOrSendBack(session: Session, watch: Watch, judgment: Judgment, hasConsent: boolean): void {
    const { cards, watches } = this.needs;
    const isWaitingForPerson = session.state === "asking" || session.mark === "mine";
    if (!hasConsent || !canGoBack(session, watch, true) || isWaitingForPerson)
      return void this.raise(session, watch, judgment);
    if (watch.rounds >= MOST_ROUNDS) {
      return void this.raise(session, watch, judgment, `It was sent back ${MOST_ROUNDS} times, and is still rejected.`);
    }
    const card = this.raise(session, watch, judgment, null, true);
    const reason = `The project lets a rejection go straight back. This is round ${watch.rounds + 1} of ${MOST_ROUNDS}.`;
    cards.answer(card, { choices: [1], words: null }, KEEPER, reason);
    watches.update(watch.id, { rounds: watch.rounds + 1 });
    this.actOn(cards.get(card.id));
  }

  isOpen(sessionId: string): boolean {
    return this.needs.cards.findOpen(AUDIT_TOPIC, sessionId) !== undefined;
  }

  withdraw(sessionId: string, reason: string): void {
    this.needs.cards.withdraw(this.needs.cards.findOpen(AUDIT_TOPIC, sessionId), reason);
  }

  reconcile(): void {
    const { store, cards } = this.needs;
    for (const card of cards.awaitingAction(AUDIT_TOPIC)) store.transaction(() => this.actOn(card));
  }

  private actOn(card: Card): void {
    const { clock, cards, watches } = this.needs;
    cards.markActedOn(card);
    const watch = watches.find(card.sessionId);
    const chosen = card.options[(card.answer?.choices[0] ?? 0) - 1];
    if (!watch?.judgment || !chosen) return;
    if (chosen === SEND_BACK) {
      watches.update(watch.id, { sendBack: { card: card.id, since: clock.now(), isSent: false } });
      return;
    }
    const rule = chosen.slice(WAIVE.length);
    const paths = watch.judgment.findings.flatMap((finding) => (finding.rule === rule ? (finding.file ?? []) : []));
    const files = [...new Set(paths)].map((path) => path.replace(/[*?[]/g, "[$&]"));
    if (card.answeredBy === "person" && files.length > 0) {
      watches.update(watch.id, { waivers: [...watch.waivers, { rule, files }] });
    }
    watches.askForAudit(watch.id);
  }
}
