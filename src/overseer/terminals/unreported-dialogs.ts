import { type Clock, SECOND_MS } from "../base/clock";
import { captured } from "../base/fields";
import { type DueAt, earliest } from "../base/reconcile";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import { isFailure } from "./failure-card";
import { plainGuess } from "./screen/guess";
import type { Guesses } from "./screen/guesses";
import { IS_HOOKED, type Screen, type Screens } from "./screen/screens";
import type { Dialog } from "./screen/sight";
import type { Tracking } from "./tracking";
import type { Waits } from "./waits";

// A hook has this long to report a dialog itself, and an answer from a card this long to close one.
const UNREPORTED_MS = 3 * SECOND_MS;

interface Needs {
  store: Store;
  clock: Clock;
  sessions: Sessions;
  waits: Waits;
  tracking: Tracking;
  screens: Screens;
  guesses: Guesses;
}

/** Some dialogs hold an agent up and fire no hook, such as Gemini's for a spent quota. The screen then gives the state. */
export class UnreportedDialogs {
  private seenSince = new Map<string, number>();

  constructor(private readonly needs: Needs) {}

  async reconcile(): Promise<DueAt> {
    const { store, clock, sessions, screens, guesses } = this.needs;
    const hooked = sessions.where(`${IS_HOOKED} AND (state <> 'ended' OR id IN (SELECT session_id FROM guesses))`);
    const before = this.seenSince;
    this.seenSince = new Map();
    const deadlines: DueAt[] = [];
    for (const listed of hooked) {
      const { id } = listed;
      if (guesses.of(id)) store.transaction(() => this.dropIfOver(sessions.get(id), hooked));
      if (!screens.of(listed)) continue;
      const session = sessions.get(id);
      const screen = screens.onlyOf(session, hooked);
      const dialog = this.unreportedOn(screen, session);
      if (!dialog) continue;
      const since = before.get(id) ?? clock.now();
      this.seenSince.set(id, since);
      if (Math.abs(clock.now() - since) < UNREPORTED_MS) deadlines.push(since + UNREPORTED_MS);
      else await this.raise(session, screen, dialog);
    }
    return earliest(deadlines);
  }

  private unreportedOn(screen: Screen | undefined, session: Session): Dialog | undefined {
    const { state, promptedAt } = session;
    // Between two turns, a dialog is one that the person opened.
    const isHeldUp = state === "working" || state === "stalled" || (state === "idle" && promptedAt === 0);
    const sight = screen?.isSteady && isHeldUp && !this.hasReportedDialog(session) ? screen.sight : undefined;
    return sight?.kind === "dialog" ? sight : undefined;
  }

  private hasReportedDialog({ id }: Session): boolean {
    return this.needs.waits.of(id).some(({ kind }) => kind !== "turn");
  }

  private async raise({ id }: Session, screen: Screen | undefined, dialog: Dialog): Promise<void> {
    const { sessions, guesses } = this.needs;
    const text = await captured(dialog.text);
    const session = sessions.get(id);
    // A hook may have spoken meanwhile.
    if (!this.unreportedOn(screen, session)) return;
    if (screen?.model) sessions.update(id, { model: screen.model });
    guesses.set(session, { ...plainGuess(dialog.state, dialog.text, true), text });
  }

  private dropIfOver(session: Session, hooked: Session[]): void {
    const { sessions, tracking, screens, guesses } = this.needs;
    const { id, state } = session;
    const isInTurn = session.promptedAt > 0;
    if (session.knownBy !== "guess") {
      guesses.forget(id, "Its hooks report now.", { keepsAlert: isFailure(state) || state === "ended" });
      return;
    }
    const screen = screens.onlyOf(session, hooked);
    const sight = screen?.isSteady ? screen.sight : undefined;
    // A failure that was closed without another try still stands.
    const stands =
      sight?.kind === "dialog"
        ? plainGuess(sight.state, sight.text, true).about === guesses.of(id)?.about
        : !sight || (isInTurn && isFailure(state) && sight.kind !== "working");
    if (stands && !this.hasReportedDialog(session)) return;
    guesses.forget(id, "Its screen has moved on.");
    const resumed = { state: tracking.stateOf(id, isInTurn ? "working" : "idle"), knownBy: "hook" } as const;
    sessions.update(id, { ...resumed, detail: null, limitResetsAt: null });
  }
}
