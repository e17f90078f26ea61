import { z } from "zod";
import { type Clock, HOUR_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { invalidInput } from "../base/fields";
import { digest } from "../base/ids";
import type { Caller, Operation, Proposal, Role } from "../base/operation";
import { oneLine } from "../base/text";
import { jsonColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import type { awaitingApproval } from "./awaiting-approval";

export const requestTables = ["CREATE TABLE requests (id TEXT PRIMARY KEY, at INTEGER NOT NULL, output TEXT NOT NULL)"];

const REMEMBERED_MS = HOUR_MS;
const rememberedRow = z.object({ output: jsonColumn(z.unknown()) });
const changesRow = z.object({ changes: z.int() });

export interface Identity {
  role: Role;
  /** Whose request keys these are, so that two callers who choose the same key do not get each other's answer. */
  key: string;
  /** Of the operations that are open to its role, the only ones that it may call. */
  only?: readonly string[];
  /** The id of its standing agent, if it is one. */
  agent?: string | undefined;
  /** Runs inside the call's transaction, because an MCP client's first call makes its session. */
  caller(): Caller;
}

export interface Call {
  name: string;
  input: unknown;
  identity: Identity;
  requestKey: string | undefined;
  abandoned: AbortSignal;
  mayUseReserve?: boolean;
  /** For an approved call. It runs in the call's transaction, and throws unless this is what was approved. */
  useGrant?(proposal: Proposal | undefined): void;
}

/** Raises the card of a call that needs the person's yes, and returns its id. */
export type RequestApproval = (operation: string, input: unknown, proposal: Proposal, caller: Caller) => string;

const WHO: Record<Role, string> = {
  person: "the person",
  overseer: "an overseer",
  agent: "an agent",
  worker: "a worker",
};
const REHEARSED = Symbol("rehearsed");

/** The one door: who may call, what they may send, and that a call takes effect once and is on disk before it is answered. */
export class Dispatcher {
  private readonly table: Map<string, Operation>;

  constructor(
    table: Record<string, Operation>,
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly requestApproval: RequestApproval,
  ) {
    this.table = new Map(Object.entries(table));
  }

  operationsFor({ role, only }: Identity): [string, Operation][] {
    return [...this.table].filter(([name, { callers }]) => callers.includes(role) && (only?.includes(name) ?? true));
  }

  async call(call: Call): Promise<unknown> {
    const { name, input, identity, requestKey, abandoned, mayUseReserve = false } = call;
    const operation = this.permitted(name, identity);
    const parsed = await operation.input.safeParseAsync(input ?? {});
    if (!parsed.success) throw invalidInput(parsed.error);
    const requestId = requestKey && digest(JSON.stringify([identity.key, name, requestKey]));
    const earlier = this.recall(requestId);
    const ready = earlier ? undefined : await operation.prepare?.(parsed.data, abandoned, identity.caller);
    // What is claimed for a caller who has left would be lost.
    if (abandoned.aborted) throw new OverseerError("no-host", "The caller left, or the host is stopping.");
    try {
      return this.store.transaction(() => {
        const repeat = earlier ?? this.recall(requestId);
        if (repeat) return repeat.output;
        const changesBefore = this.changeCount();
        const output = this.perform(operation, { ...call, input: parsed.data }, ready);
        if (requestId && this.changeCount() !== changesBefore) {
          insertRow(this.store, "requests", { id: requestId, at: this.clock.now(), output: JSON.stringify(output) });
        }
        return output;
      });
    } finally {
      // A read or a refusal may reflect another call's change, so it waits too.
      await this.store.durable({ mayUseReserve });
    }
  }

  forgetOldRequests(): void {
    this.store.run("DELETE FROM requests WHERE at < ?", [this.clock.now() - REMEMBERED_MS]);
  }

  private perform(operation: Operation, { name, input, identity, useGrant }: Call, ready: unknown): unknown {
    const caller = identity.caller();
    useGrant?.(operation.needsApproval?.(input, ready));
    if (caller.role === "person" || !operation.needsApproval)
      return operation.output.parse(operation.handle(input, caller, ready));
    this.rehearse(() => operation.handle(input, caller, ready));
    const card = this.requestApproval(name, input, operation.needsApproval(input, ready), caller);
    const message = `Only the person may do this, so nothing has changed yet. It waits in their inbox as ${card}.`;
    return { awaitingApproval: { card, message } } satisfies z.infer<typeof awaitingApproval>;
  }

  /** Does the work and undoes it, so that the person is never asked for what would be refused. */
  private rehearse(work: () => unknown): void {
    try {
      this.store.transaction(() => {
        work();
        throw REHEARSED;
      });
    } catch (error) {
      if (error !== REHEARSED) throw error;
    }
  }

  private permitted(name: string, { role, only }: Identity): Operation {
    const operation = this.table.get(name);
    if (!operation) throw new OverseerError("invalid", `operation: there is no operation "${oneLine(name, 80)}".`);
    if (!operation.callers.includes(role)) {
      const who = operation.callers.map((each) => WHO[each]).join(" or ");
      throw new OverseerError("forbidden", `Only ${who} may call ${name}, and this call comes from ${WHO[role]}.`);
    }
    if (only && !only.includes(name)) throw new OverseerError("forbidden", `Your job does not include ${name}.`);
    return operation;
  }

  private recall(requestId: string | undefined) {
    return requestId
      ? this.store.get(rememberedRow, "SELECT output FROM requests WHERE id = ?", [requestId])
      : undefined;
  }

  private changeCount(): number | undefined {
    return this.store.get(changesRow, "SELECT total_changes() AS changes")?.changes;
  }
}
