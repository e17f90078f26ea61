import { messageOf } from "../base/errors";
import { digest } from "../base/ids";
import { LiveRun, type LiveRunNeeds } from "./live-run";
import type { RunSpec } from "./run";

/** The live run of each managed session. */
export class Runs {
  private readonly live = new Map<string, LiveRun>();
  private leftoversEnded: Promise<void> | undefined;

  constructor(private readonly needs: LiveRunNeeds) {}

  has(sessionId: string): boolean {
    return this.live.has(sessionId);
  }

  /** Whether its run is starting, in a turn or ending. */
  isBusy(sessionId: string): boolean {
    const live = this.live.get(sessionId);
    return live !== undefined && (live.isOver || live.phase !== "ready");
  }

  /** Starts the session if it has no run, replaces an idle run whose spec has changed, and gives it what is queued. */
  keep(sessionId: string, spec: RunSpec): void {
    const live = this.live.get(sessionId);
    if (live?.isOver) return;
    if (live?.turn) live.turn.policy = { ...live.run.spec, permissions: spec.permissions };
    if (!live) this.start(sessionId, spec);
    else if (live.phase !== "in-turn" && JSON.stringify(live.run.spec) !== JSON.stringify(spec))
      void this.stop(sessionId);
    else if (live.phase === "ready") live.work();
    else if (this.needs.sessions.get(sessionId).cancelAsked) live.turn?.cancel();
    else {
      live.turn?.stopIfOverCap();
      live.turn?.giveWayIf(Boolean(spec.worksLong || spec.readsAtOnce) && this.needs.turns.hasNewMessage(sessionId));
    }
  }

  /** Leaves the running turn to end within its caps, or asks it to end at once. */
  windDown(sessionId: string, { atOnce }: { atOnce: boolean }): void {
    const turn = this.live.get(sessionId)?.turn;
    if (atOnce) turn?.cancel();
    else turn?.stopIfOverCap();
  }

  /** The text of the turn that is running, if one is. */
  async draftOf(sessionId: string) {
    return this.live.get(sessionId)?.turn?.record.draft();
  }

  async stop(sessionId: string): Promise<void> {
    const live = this.live.get(sessionId);
    if (live) await live.end(() => this.markEnded(sessionId));
  }

  async stopAll({ sparesBackground = false } = {}): Promise<void> {
    await Promise.all([this.leftoversEnded, ...[...this.live.keys()].map((sessionId) => this.stop(sessionId))]);
    const { background } = this.needs;
    await (sparesBackground ? background?.endingsDone() : background?.endLeft());
  }

  /** Call once, before any run starts: the last host's runs end, and what they left in the background stays. */
  takeOver(): void {
    const { sessions, turns, processes, background, log } = this.needs;
    for (const session of sessions.where("origin = 'managed'")) {
      turns.cutShort(session.id);
      this.markEnded(session.id);
    }
    // Only new runs wait for this, since the rest of the takeover need not.
    this.leftoversEnded = processes
      .endLeftovers(background?.adopt.bind(background))
      .catch((error: unknown) => log("error", messageOf(error)));
  }

  sessionWith(credential: string): string | undefined {
    const holds = ({ run, isOver }: LiveRun) => !isOver && digest(run.credential) === digest(credential);
    return [...this.live.values()].find(holds)?.run.sessionId;
  }

  /** A session that has failed keeps showing what is wrong until it is known to be mended. */
  private markEnded(sessionId: string): void {
    const { sessions } = this.needs;
    const { retryAt, isAsleep } = sessions.get(sessionId);
    if (retryAt === null) sessions.update(sessionId, { state: isAsleep ? "idle" : "ended" });
  }

  private start(sessionId: string, spec: RunSpec): void {
    const live = new LiveRun(sessionId, spec, this.needs, () => this.live.delete(sessionId));
    this.live.set(sessionId, live);
    live.start(this.leftoversEnded);
  }
}
