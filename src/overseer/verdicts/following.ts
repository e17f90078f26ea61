import { resolve } from "node:path";
import { pathWithin } from "../audit/git/repository";
import { newId } from "../base/ids";
import { isWorker, type Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { isWakingAnswer } from "../terminals/answer-text";
import type { TerminalReport } from "../terminals/events";
import type { Baselines } from "./baselines";
import { checkoutOf, holds, realPath } from "./checkout";
import type { CollisionRecords } from "./collisions/records";
import type { Freshness } from "./freshness";
import { hookCarries, VERDICT_WAIT } from "./hooks";
import type { ProjectAudits } from "./projects";
import type { Watches } from "./watches";

interface Needs {
  home: string;
  sessions: Sessions;
  watches: Watches;
  projectAudits: ProjectAudits;
  baselines: Baselines;
  freshness: Freshness;
  collisionRecords: CollisionRecords;
}

/** Notes where each session works, what it edits, and when it ends a turn. The keeper does the rest. */
export class Following {
  constructor(private readonly needs: Needs) {}

  /** Returns the wait that a terminal's hook is to stay for: the one that it has already, or one for the verdict. */
  hear({ event, folder, listener }: TerminalReport, session: Session, wait: string | undefined): string | undefined {
    const { watches, projectAudits } = this.needs;
    if (event.type === "started" || event.type === "prompted") this.begin(session.id, folder);
    if (event.type === "tool-finished") this.noteEdits(session.id, event.edited ?? [], folder);
    if (!watches.find(session.id)) return wait;
    if (event.type === "prompted" && event.byPerson && !isWakingAnswer(event.text)) {
      watches.update(session.id, { rounds: 0, wait: null });
    }
    if (event.type !== "turn-ended") return wait;
    const stays = listener !== undefined && hookCarries(session, projectAudits.read(session.project).automatic);
    const heldOn = wait ?? (stays ? newId(VERDICT_WAIT) : undefined);
    watches.update(session.id, { wait: stays ? heldOn : null });
    this.endTurn(session.id);
    return heldOn;
  }

  /** A managed session is not prompted until its baseline is taken. */
  async beforeTurn(sessionId: string, folder: string, isForPerson: boolean): Promise<void> {
    this.begin(sessionId, folder);
    if (isForPerson) this.needs.watches.update(sessionId, { rounds: 0 });
    const watch = this.needs.watches.find(sessionId);
    if (watch && !watch.baseline) await this.needs.baselines.take(watch);
  }

  noteEdits(sessionId: string, paths: string[], folder: string): void {
    const { watches, freshness, collisionRecords } = this.needs;
    const root = watches.find(sessionId)?.root;
    if (!root) return;
    const within = paths.flatMap((path) => pathWithin(root, realPath(resolve(folder, path))) ?? []);
    for (const path of within) {
      watches.noteEdit(sessionId, path);
      collisionRecords.noteEdit(sessionId, path);
    }
    if (within.length > 0) freshness.doubt(root);
  }

  endTurn(sessionId: string): void {
    const { watches } = this.needs;
    if (watches.find(sessionId)?.sendBack?.isSent) watches.update(sessionId, { sendBack: null, isReworked: true });
    watches.askForAudit(sessionId);
  }

  private begin(sessionId: string, folder: string): void {
    const { home, sessions, watches } = this.needs;
    const session = sessions.find(sessionId);
    // A worker is audited against its contract, when it says that it is done.
    if (watches.find(sessionId) || session?.mark === "ignore" || (session && isWorker(session))) return;
    const root = checkoutOf(folder);
    // A repository of dotfiles may hold everything, our own home included.
    if (root && !holds(root, realPath(home))) watches.add(sessionId, root);
  }
}
