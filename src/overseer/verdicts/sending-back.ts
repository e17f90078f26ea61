import { noticeOf } from "../audit/notice";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { type DueAt, earliest, endOfWait } from "../base/reconcile";
import { fenced, fill } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { WaitOutcome } from "../terminals/events";
import { holdsScreen, VERDICT_WAIT } from "./hooks";
import sendBackPrompt from "./prompts/send-back.md";
import type { Rejections } from "./rejections";
import type { Watch, Watches } from "./watches";

const COLLECTED_WITHIN_MS = 30 * SECOND_MS;
const REWORKED_WITHIN_MS = 15 * MINUTE_MS;

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  sessions: Sessions;
  deliveries: Deliveries;
  watches: Watches;
  rejections: Rejections;
}

/** Takes a rejection to its agent. If it does not arrive, or nothing comes of it, the person gets the card. */
export class SendingBack {
  constructor(private readonly needs: Needs) {}

  /** What the hook that stayed after a turn should do now. Undefined when the audit has no use for it. */
  outcomeOf(wait: string): WaitOutcome | undefined {
    const [watch] = this.needs.watches.where("wait = ?", [wait]);
    const session = this.needs.sessions.find(watch?.id);
    if (!watch || !session || session.state === "ended") return undefined;
    if (this.isDue(watch, session)) return { type: "wake", text: this.textOf(watch, session) };
    const mayBeNeeded =
      watch.asked > watch.judged || (!holdsScreen(session) && watch.judgment?.findings.some(({ isOwn }) => isOwn));
    // A wait that the terminal opened itself is its own to end.
    return mayBeNeeded && wait.startsWith(VERDICT_WAIT) ? { type: "keep-waiting" } : undefined;
  }

  collect(wait: string): WaitOutcome | undefined {
    const { watches, deliveries } = this.needs;
    const outcome = this.outcomeOf(wait);
    const [watch] = watches.where("wait = ?", [wait]);
    if (outcome?.type !== "wake" || !watch) return outcome;
    this.enqueue(watch, outcome.text);
    for (const delivery of deliveries.where("card_id = ?", [watch.sendBack?.card ?? ""])) deliveries.markSent(delivery);
    watches.update(watch.id, { wait: null });
    return outcome;
  }

  reconcile(): DueAt {
    const { store, watches } = this.needs;
    return earliest(watches.where("send_back IS NOT NULL").map((watch) => store.transaction(() => this.follow(watch))));
  }

  private follow(watch: Watch): DueAt {
    const { clock, sessions, deliveries, watches, rejections } = this.needs;
    const { sendBack, judgment } = watch;
    const session = sessions.find(watch.id);
    if (!session || !sendBack || !judgment || watch.asked > watch.judged) return undefined;
    if (session.origin === "managed" && this.isDue(watch, session))
      return void this.enqueue(watch, this.textOf(watch, session));
    const isDropped = deliveries.where("card_id = ? AND status = 'dropped'", [sendBack.card]).length > 0;
    if (!sendBack.isSent && this.needs.settings.read().paused) {
      watches.update(watch.id, { sendBack: null });
      return void rejections.raise(session, watch, judgment, "It was not sent back, since everything is paused.");
    }
    const isAwaited = !sendBack.isSent && session.state === "idle";
    const dueAt = endOfWait(sendBack.since, isAwaited ? COLLECTED_WITHIN_MS : REWORKED_WITHIN_MS, clock.now());
    const isOver = session.state === "ended" && session.origin !== "managed";
    if (!isDropped && !isOver && dueAt > clock.now()) return dueAt;
    watches.update(watch.id, { sendBack: null });
    const why =
      sendBack.isSent && !isDropped
        ? "It was sent back, and the agent has not finished its rework."
        : "It could not be sent back, since the agent was not listening for it. Tell it in its terminal.";
    rejections.raise(session, watch, judgment, why);
    return undefined;
  }

  private isDue({ sendBack, judgment, asked, judged }: Watch, { origin, state }: Session): boolean {
    const isOwed = sendBack?.isSent === false && asked === judged && !!judgment?.findings.some(({ isOwn }) => isOwn);
    return isOwed && (origin === "managed" || (state === "idle" && !this.needs.settings.read().paused));
  }

  private enqueue({ id, sendBack }: Watch, text: string): void {
    if (!sendBack) return;
    this.needs.deliveries.enqueue({ sessionId: id, origin: "keeper", text, cardId: sendBack.card });
    this.needs.watches.update(id, { sendBack: { ...sendBack, since: this.needs.clock.now(), isSent: true } });
  }

  /** The card's id comes back with the agent's next prompt, which is the evidence that it arrived. */
  private textOf({ judgment, sendBack }: Watch, session: Session): string {
    const notice = noticeOf({
      worker: session.name,
      domain: session.subject,
      findings: judgment?.findings.filter(({ isOwn }) => isOwn) ?? [],
      findingsLeftOut: 0,
      verify: judgment?.commands ?? [],
    });
    return `(${sendBack?.card}) ${fill(sendBackPrompt, { notice: fenced(notice) })}`;
  }
}
