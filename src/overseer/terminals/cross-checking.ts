import { type Clock, SECOND_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import { IS_HOOKED, type Screens } from "./screen/screens";
import type { Outlook, StatusFiles } from "./status-files";
import type { Tracking } from "./tracking";
import type { Waits } from "./waits";

// The hook that ends a turn has this long to say so itself.
const UNREPORTED_END_MS = 3 * SECOND_MS;
// One dialog may follow another.
const BETWEEN_DIALOGS_MS = SECOND_MS / 2;

interface Needs {
  store: Store;
  clock: Clock;
  sessions: Sessions;
  waits: Waits;
  tracking: Tracking;
  screens: Screens;
  statusFiles: StatusFiles;
}

/** Fills in what no hook tells: a dialog that was just answered in the terminal, and a turn that was interrupted. */
export class CrossChecking {
  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { store, sessions, statusFiles } = this.needs;
    const hooked = sessions.where(`${IS_HOOKED} AND state <> 'ended'`);
    return earliest(
      hooked.flatMap((session) => {
        const outlook = statusFiles.of(session) ?? this.onScreen(session, hooked);
        if (!outlook || outlook.kind === "dialog") return [];
        return store.transaction(() => [
          this.closeAnswered(session, outlook),
          this.checkTurn(sessions.get(session.id), outlook),
        ]);
      }),
    );
  }

  private onScreen(session: Session, hooked: Session[]): Outlook | undefined {
    const screen = this.needs.screens.onlyOf(session, hooked);
    if (!screen?.isSteady) return undefined;
    const { sight, dialogGoneAt } = screen;
    if (screen.agent !== session.cli || (sight.kind !== "ready" && sight.kind !== "working")) return undefined;
    const since = sight.kind === "ready" ? Math.max(screen.since, screen.progressAt) : screen.since;
    return { kind: sight.kind, since, dialogGoneAt, knownBy: "guess" };
  }

  private closeAnswered(session: Session, { dialogGoneAt }: Outlook): DueAt {
    const { clock, waits, tracking } = this.needs;
    const answered = waits.of(session.id).filter(({ kind, openedAt }) => kind !== "turn" && openedAt < dialogGoneAt);
    if (answered.length > 0 && dialogGoneAt + BETWEEN_DIALOGS_MS > clock.now())
      return dialogGoneAt + BETWEEN_DIALOGS_MS;
    for (const { thread, call, openedAt } of answered) {
      const at = Math.max(openedAt, session.eventAt);
      tracking.hear(
        { type: "tool-finished", thread, call },
        { session, at, agentPid: session.pid ?? 0, listener: undefined },
      );
    }
    return undefined;
  }

  /** `eventAt` stays as it is, so that any hook that is still on its way wins. */
  private checkTurn(session: Session, { kind, since, knownBy }: Outlook): DueAt {
    const { clock, sessions, tracking } = this.needs;
    if (kind === "working" && session.knownBy === knownBy && session.state === "idle")
      sessions.update(session.id, { state: "working", knownBy: "hook" });
    if (kind !== "ready" || (session.state !== "working" && session.state !== "stalled")) return undefined;
    const dueAt = Math.max(since, session.eventAt) + UNREPORTED_END_MS;
    if (dueAt > clock.now()) return dueAt;
    sessions.update(session.id, { state: tracking.stateOf(session.id, "idle"), knownBy, detail: null });
    return undefined;
  }
}
