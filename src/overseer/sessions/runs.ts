import type { SessionListener } from "../backends/acp-session";
import { MINUTE_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import type { Store } from "../store/store";
import { describeFailure, type Failures } from "./failures";
import type { PermissionRequests } from "./permission-requests";
import { Run, type RunSpec, type RunSurroundings } from "./run";
import type { Sessions } from "./sessions";
import { TurnRecord } from "./turn-record";
import type { Turns } from "./turns";

// Starting proves little: a backend that fails every turn starts well each time.
const HEALTHY_AFTER_MS = 10 * MINUTE_MS;

interface Needs extends RunSurroundings {
  store: Store;
  log: Log;
  sessions: Sessions;
  turns: Turns;
  failures: Failures;
  permissionRequests: PermissionRequests;
  /** A run became ready for work, or its process is gone. */
  onFree(): void;
}

interface Live {
  run: Run;
  phase: "starting" | "ready" | "in-turn" | "ending";
  unsentBriefing?: string | undefined;
  turn?: { record: TurnRecord; arrived: boolean } | undefined;
  ended?: Promise<void>;
}

/** Drives the live run of each managed session. A run that has been ended changes nothing, however late it speaks. */
export class Runs {
  private readonly live = new Map<string, Live>();
  private leftoversEnded: Promise<void> | undefined;

  constructor(private readonly needs: Needs) {}

  /** Starts the session if it has no run, replaces an idle run whose spec has changed, and gives it what is queued. */
  keep(sessionId: string, spec: RunSpec): void {
    const live = this.live.get(sessionId);
    if (!live) this.start(sessionId, spec);
    else if (live.phase !== "in-turn" && JSON.stringify(live.run.spec) !== JSON.stringify(spec))
      void this.stop(sessionId);
    else if (live.phase === "ready") this.guard(live, () => this.takeTurn(live));
  }

  async stop(sessionId: string): Promise<void> {
    const live = this.live.get(sessionId);
    if (live) await this.end(live, () => this.needs.sessions.update(sessionId, { state: "ended" }));
  }

  async stopAll(): Promise<void> {
    await Promise.all([this.leftoversEnded, ...[...this.live.keys()].map((sessionId) => this.stop(sessionId))]);
  }

  /** Call once, before any run starts: whatever the last host had running is gone. */
  takeOver(): void {
    const { sessions, turns, processes, log } = this.needs;
    for (const session of sessions.where("origin = 'managed'")) {
      turns.cutShort(session.id);
      if (session.retryAt === null) sessions.update(session.id, { state: "ended" });
    }
    // Only new runs wait for this, since the rest of the takeover need not.
    this.leftoversEnded = processes.endLeftovers().catch((error: unknown) => log("error", messageOf(error)));
  }

  sessionWith(credential: string): string | undefined {
    const holds = ({ run, phase }: Live) => phase !== "ending" && digest(run.credential) === digest(credential);
    return [...this.live.values()].find(holds)?.run.sessionId;
  }

  private start(sessionId: string, spec: RunSpec): void {
    const live: Live = { run: new Run(sessionId, spec, this.needs), phase: "starting" };
    this.live.set(sessionId, live);
    this.guard(live, () => this.open(live));
  }

  private async open(live: Live): Promise<void> {
    const { sessions, turns, failures, onFree } = this.needs;
    const { sessionId, spec } = live.run;
    // A full disk may have refused this when the last run ended.
    turns.cutShort(sessionId);
    const session = sessions.get(sessionId);
    // A resumed conversation keeps its first system prompt, so a changed job needs a fresh one.
    const specDigest = digest(JSON.stringify([spec.backend.label, spec.briefing]));
    const resume = session.specDigest === specDigest ? session.backendSession : null;
    // A retry keeps showing what is wrong until it is known to be mended.
    if (session.retryAt === null) sessions.update(sessionId, { state: "starting" });
    await this.leftoversEnded;
    const opened = await live.run.open(resume, this.listenerFor(live));
    if (live.phase === "ending") return;
    if (!opened.resumed) turns.write(sessionId, "briefing", spec.briefing);
    const openingOwed = session.openingOwed || !opened.resumed;
    if (session.failedToStart) failures.clear(sessionId, "It is running again.");
    sessions.update(sessionId, { state: "idle", retryAt: null, backendSession: opened.id, specDigest, openingOwed });
    live.unsentBriefing = opened.briefed ? undefined : spec.briefing;
    live.phase = "ready";
    onFree();
    await this.staysUp(live);
  }

  private async staysUp(live: Live): Promise<void> {
    const { clock, failures } = this.needs;
    const cancel = clock.after(HEALTHY_AFTER_MS, () => {
      if (live.phase === "ready") failures.clear(live.run.sessionId, "It is running again.");
    });
    await live.run.died.finally(cancel);
  }

  private async takeTurn(live: Live): Promise<void> {
    const { store, turns, onFree } = this.needs;
    const { sessionId } = live.run;
    const prompt = turns.begin(sessionId, live.unsentBriefing);
    if (prompt === undefined) return;
    const record = new TurnRecord((kind, text) => turns.write(sessionId, kind, text));
    live.phase = "in-turn";
    live.turn = { record, arrived: false };
    await store.durable();
    if (!live.turn) return;
    turns.write(sessionId, "prompt", prompt);
    await live.run.prompt(prompt);
    const reply = await record.finish();
    if (!live.turn) return;
    live.turn = undefined;
    turns.finish(sessionId, reply);
    await store.durable();
    if (live.phase === "in-turn") live.phase = "ready";
    onFree();
  }

  private listenerFor(live: Live): SessionListener {
    const { turns, permissionRequests } = this.needs;
    const { sessionId } = live.run;
    const onActivity = () => {
      if (!live.turn || live.turn.arrived) return;
      live.turn.arrived = true;
      turns.noteArrival(sessionId);
    };
    return {
      onActivity,
      onText(text) {
        onActivity();
        live.turn?.record.addText(text);
      },
      onToolCall(title) {
        onActivity();
        live.turn?.record.addToolCall(title);
      },
      onPermission(request) {
        onActivity();
        return permissionRequests.ask(sessionId, request, () => live.turn !== undefined);
      },
    };
  }

  /** Any failure ends the run. The keeper starts the next one when the wait is over. */
  private guard(live: Live, work: () => Promise<void>): void {
    const { turns, failures } = this.needs;
    const { sessionId } = live.run;
    void work().catch(async (error: unknown) => {
      const failure = await describeFailure(error, live.phase === "starting");
      await this.end(live, () => {
        turns.write(sessionId, "notice", failure.detail);
        failures.record(sessionId, failure);
      });
    });
  }

  private end(live: Live, recordWhy: () => void): Promise<void> {
    const { store, turns, log, onFree } = this.needs;
    const { run } = live;
    live.ended ??= (async () => {
      const said = live.turn?.record.finish();
      live.phase = "ending";
      live.turn = undefined;
      try {
        store.transaction(() => {
          turns.cutShort(run.sessionId);
          recordWhy();
        });
      } finally {
        await Promise.all([run.end(), said]);
      }
      await store.durable();
    })().then(
      () => {
        this.live.delete(run.sessionId);
        onFree();
      },
      (error: unknown) => {
        // The keeper is not woken: with a failing disk it would start and end runs as fast as it could.
        this.live.delete(run.sessionId);
        log("error", `Could not record the end of a run: ${messageOf(error)}`);
      },
    );
    return live.ended;
  }
}
