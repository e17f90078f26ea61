import { type Clock, MINUTE_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import type { Auditor } from "./auditor";
import type { Watches } from "./watches";
import { sentenceOf } from "./wording";

const LOOK_GAP_MS = MINUTE_MS;
const STALE = "The files have changed since its last audit.";

interface Needs {
  store: Store;
  clock: Clock;
  log: Log;
  sessions: Sessions;
  watches: Watches;
  auditor: Auditor;
}

/** Keeps the verdict that a session shows true to its tree. */
export class Freshness {
  private lookedAt = 0;
  /** How many edits have been heard of in each checkout, so that a hash from before one is not believed. */
  private readonly edits = new Map<string, number>();

  constructor(private readonly needs: Needs) {}

  /** Something has edited this checkout. */
  doubt(root: string): void {
    this.edits.set(root, (this.edits.get(root) ?? 0) + 1);
    this.show(root, undefined);
  }

  /** A checkout's hash. Undefined when it is gone, or was edited meanwhile. */
  async look(root: string): Promise<string | undefined> {
    const before = this.edits.get(root);
    const tree = await this.needs.auditor.currentTree(root).catch(() => undefined);
    return before === this.edits.get(root) ? tree : undefined;
  }

  /** The checkouts of which some session shows a verdict that still stands. */
  standing(): string[] {
    const shown = "id IN (SELECT id FROM sessions WHERE verdict IN ('verified', 'static-only', 'rejected'))";
    return [...new Set(this.needs.watches.where(shown).map(({ root }) => root))];
  }

  show(root: string, tree: string | undefined): void {
    const { store, sessions, watches } = this.needs;
    store.transaction(() => {
      for (const { id, judgment } of watches.where("root = ? AND judgment IS NOT NULL", [root])) {
        if (judgment && tree && judgment.trees.includes(tree)) {
          sessions.update(id, { verdict: judgment.status, verdictDetail: sentenceOf(judgment) });
        } else sessions.update(id, { verdict: "stale", verdictDetail: STALE });
      }
    });
  }

  /** For changes that no hook and no window tells of. */
  reconcile(): void {
    const { clock, log, auditor } = this.needs;
    if (Math.abs(clock.now() - this.lookedAt) < LOOK_GAP_MS) return;
    this.lookedAt = clock.now();
    for (const root of this.standing()) {
      this.look(root)
        .then((tree) => auditor.isStopped || this.show(root, tree))
        .catch((error: unknown) => log("warn", messageOf(error)));
    }
  }
}
