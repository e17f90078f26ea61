import { z } from "zod";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { invalidInput } from "../base/fields";
import { LIMITS } from "../base/limits";
import type { Caller, Operation, Proposal, Role } from "../base/operation";
import { quick } from "../base/quick-schema";
import { oneLine } from "../base/text";
import type { Store } from "../store/store";
import type { awaitingApproval } from "./awaiting-approval";
import { RequestKeys } from "./request-keys";

const changesRow = z.object({ changes: z.int() });

export interface Identity {
  role: Role;
  /** Whose request keys these are, so that two callers who choose the same key do not get each other's answer. */
  key: string;
  /** Of the operations that are open to its role, the only ones that it may call. */
  only?: readonly string[];
  /** False for the person, and for whatever only the shared credential identifies. */
  isSession?: boolean;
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
  private readonly requestKeys: RequestKeys;
  private readonly slowCalls = new Set<Call>();

  constructor(
    table: Record<string, Operation>,
    private readonly store: Store,
    clock: Clock,
    private readonly requestApproval: RequestApproval,
  ) {
    this.table = new Map(Object.entries(table));
    this.requestKeys = new RequestKeys(store, clock);
  }

  operationsFor({ role, only }: Identity): [string, Operation][] {
    return [...this.table].filter(([name, { callers }]) => callers.includes(role) && (only?.includes(name) ?? true));
  }

  find(name: string): Operation | undefined {
    return this.table.get(name);
  }

  async call(call: Call): Promise<unknown> {
    const { name, input, identity, requestKey, abandoned, mayUseReserve = false } = call;
    const operation = this.permitted(name, identity);
    const parsed = await operation.input.safeParseAsync(input ?? {});
    if (!parsed.success) throw invalidInput(parsed.error);
    const requestId = requestKey && this.requestKeys.idOf(identity.key, name, requestKey);
    const earlier = this.requestKeys.recall(requestId);
    const ready = earlier ? undefined : await this.prepare(operation, parsed.data, call);
    // What is claimed for a caller who has left would be lost.
    if (abandoned.aborted) throw new OverseerError("no-host", "The caller left, or the host is stopping.");
    try {
      return this.store.transaction(() => {
        const repeat = earlier ?? this.requestKeys.recall(requestId);
        if (repeat) return repeat.output;
        const changesBefore = requestId && this.changeCount();
        const output = this.perform(operation, { ...call, input: parsed.data }, ready);
        if (requestId && this.changeCount() !== changesBefore) this.requestKeys.remember(requestId, output);
        return output;
      });
    } finally {
      // A read or a refusal may reflect another call's change, so it waits too.
      await this.store.durable({ mayUseReserve });
    }
  }

  forgetOldRequests(): void {
    this.requestKeys.forgetOld();
  }

  private async prepare(operation: Operation, input: unknown, call: Call): Promise<unknown> {
    const { identity, abandoned } = call;
    if (!operation.isSlow || identity.role === "person") return operation.prepare?.(input, abandoned, identity.caller);
    const most = LIMITS.slowCallsAtOnce;
    if ([...this.slowCalls].filter((each) => each.identity.key === identity.key).length >= most)
      throw new OverseerError("too-many", `You may have ${most} audits under way. Wait until one has ended.`);
    this.slowCalls.add(call);
    try {
      return await operation.prepare?.(input, abandoned, identity.caller);
    } finally {
      this.slowCalls.delete(call);
    }
  }

  private perform(operation: Operation, { name, input, identity, useGrant }: Call, ready: unknown): unknown {
    const caller = identity.caller();
    useGrant?.(operation.needsApproval?.(input, ready));
    if (caller.role === "person" || !operation.needsApproval)
      return quick(operation.output).parse(operation.handle(input, caller, ready));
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

  protected permitted(name: string, { role, only, isSession }: Identity): Operation {
    const operation = this.table.get(name);
    if (!operation) throw new OverseerError("invalid", `operation: there is no operation "${oneLine(name, 80)}".`);
    if (!operation.callers.includes(role)) {
      const who = operation.callers.map((each) => WHO[each]).join(" or ");
      throw new OverseerError("forbidden", `Only ${who} may call ${name}, and this call comes from ${WHO[role]}.`);
    }
    if (only && !only.includes(name)) throw new OverseerError("forbidden", `Your job does not include ${name}.`);
    // Or one agent could speak for another's terminal, and for the person at it.
    if (operation.hooksBy && isSession) throw new OverseerError("forbidden", `Only a hook may call ${name}.`);
    return operation;
  }

  private changeCount(): number | undefined {
    return this.store.get(changesRow, "SELECT total_changes() AS changes")?.changes;
  }
}
