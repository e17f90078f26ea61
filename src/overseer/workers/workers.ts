import type { Agent } from "../agents/agents";
import type { TurnUsage } from "../backends/backend";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { type Caller, sessionOf } from "../base/operation";
import { oneLine } from "../base/text";
import { KEEPER, type Ledger } from "../ledger/ledger";
import type { Deliveries } from "../sessions/deliveries";
import type { Failures } from "../sessions/failures";
import type { Sessions } from "../sessions/sessions";
import type { Usage } from "../spend/usage";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { type Ending, IS_ACTIVE, type Worker, workerRow } from "./worker";

interface Needs {
  store: Store;
  clock: Clock;
  ledger: Ledger;
  sessions: Sessions;
  deliveries: Deliveries;
  failures: Failures;
  usage: Usage;
  onLearned(worker: Worker, learned: string): void;
}

export interface Order
  extends Pick<Worker, "purpose" | "backend" | "model" | "job" | "isReadOnly">,
    Partial<Pick<Worker, "operations" | "folder" | "allowance" | "timeLimitMs" | "reportsBack">> {
  /** Its first message. Fence whatever in it is not our own text. */
  opening: string;
  /** Why it is started, for the ledger. */
  reason: string;
  /** By default its parent's name and its purpose. */
  name?: string;
  project?: string | null;
}

type Change = Pick<Worker, "workedMs" | "wasReminded" | "isCleared" | "wasReported" | "progress" | "urgentUpdates">;

/** The record of each worker. `WorkerKeeping` runs them, and whoever ordered one reads how it ended. */
export class Workers {
  constructor(private readonly needs: Needs) {}

  where(condition: string, params: SqlParams = []): Worker[] {
    return this.needs.store.all(workerRow, `SELECT * FROM workers WHERE ${condition}`, params);
  }

  find(id: string): Worker | undefined {
    return this.where("id = ?", [id])[0];
  }

  get(id: string): Worker {
    const worker = this.find(id);
    if (!worker) throw new OverseerError("not-found", `worker: there is no worker "${oneLine(id, 80)}".`);
    return worker;
  }

  ofSession(sessionId: string): Worker | undefined {
    return this.where("session_id = ?", [sessionId])[0];
  }

  /** The worker that makes a call, which must still have its job. */
  calling(caller: Caller): Worker {
    const worker = this.ofSession(sessionOf(caller));
    if (worker?.state === "running") return worker;
    throw new OverseerError("refused", "Your job is over. End your turn.");
  }

  /** Returns its id. The keeper starts it. */
  add(parent: Agent, order: Order, id = newId("worker")): string {
    const { store, clock, ledger, sessions, deliveries } = this.needs;
    const { opening, reason, name = `${parent.name}'s ${order.purpose}`, project, ...fields } = order;
    return store.transaction(() => {
      const { id: sessionId } = sessions.ensure({
        ...{ origin: "managed", key: id, name, project, startedBy: parent.id },
        ...{ state: "starting", knownBy: "protocol", cli: order.backend },
      });
      insertRow(store, "workers", {
        ...{ ...fields, id, sessionId, parent: parent.id, state: "running", createdAt: clock.now() },
        operations: JSON.stringify(order.operations ?? []),
        allowance: order.allowance && JSON.stringify(order.allowance),
      });
      deliveries.enqueue({ sessionId, origin: "keeper", text: opening, cardId: null });
      ledger.record({ actor: KEEPER, action: "worker.started", summary: `Started ${name}`, reason, sessionId });
      return id;
    });
  }

  update({ id }: Worker, change: Partial<Change>): void {
    updateRow(this.needs.store, "workers", id, change);
  }

  /** It stays or becomes active, in the same session and folder. */
  moveTo({ id, endedAt }: Worker, state: Exclude<Worker["state"], Ending["state"]>, said: Partial<Ending> = {}): void {
    // What it learned before it last ended has been passed on.
    const learned = said.learned ?? (endedAt === null ? undefined : null);
    const afresh = { learned, endedAt: null, isCleared: false, wasReminded: false, wasReported: false };
    updateRow(this.needs.store, "workers", id, { ...said, ...afresh, state, changedAt: this.needs.clock.now() });
  }

  /** Only the first ending counts. The keeper then ends its process. */
  end(worker: Worker, { state, result, learned = worker.learned ?? undefined }: Ending): void {
    const { id, sessionId } = worker;
    const { store, clock, ledger, sessions, failures } = this.needs;
    const sql = `UPDATE workers SET state = ?1, result = ?2, learned = ?3, ended_at = ?4, changed_at = ?4, is_cleared = 0
      WHERE id = ?5 AND ${IS_ACTIVE}`;
    store.transaction(() => {
      if (store.run(sql, [state, result, learned ?? null, clock.now(), id]) === 0) return;
      failures.clear(sessionId, "Its job is over.");
      if (state === "done") sessions.update(sessionId, { lastMessage: result });
      if (learned) this.needs.onLearned(worker, learned);
      const told =
        state === "done" ? { summary: oneLine(result, 300), detail: learned } : { summary: oneLine(result, 300) };
      ledger.record({ actor: sessions.get(sessionId).name, action: `worker.${state}`, ...told, sessionId });
    });
  }

  /** Why a worker may spend no more, if its allowance is used. With `soFar`, it is about the turn that is running. */
  whyNotSpend(sessionId: string, soFar?: TurnUsage): string | undefined {
    const { allowance } = this.ofSession(sessionId) ?? {};
    if (!allowance) return undefined;
    const used = this.needs.usage.amountsOf([sessionId]);
    const dollars = used.dollars + (soFar?.costUsd ?? 0);
    const tokens = used.tokens + (soFar ? soFar.inputTokens + soFar.outputTokens : 0);
    return dollars >= allowance.dollars || tokens >= allowance.tokens
      ? "It used up its share of the budget."
      : undefined;
  }

  /** A worker is remembered for as long as its session and transcript are. */
  forgetOld(): void {
    this.needs.store.run("DELETE FROM workers WHERE session_id NOT IN (SELECT id FROM sessions)");
  }
}
