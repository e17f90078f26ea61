import { setMaxListeners } from "node:events";
import { z } from "zod";
import type { AuditRequest } from "../audit/audit";
import { type Baseline, baseline, type Verdict, verdict } from "../audit/verdict";
import { type Cancel, type Clock, MINUTE_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { endTree } from "../base/process-tree";
import { onRecord } from "../sessions/on-record";
import type { Store } from "../store/store";
import { type Comparison, type ComparisonRequest, comparison } from "./collisions/comparison";
import { type Job, jobReply } from "./jobs";
import { type AuditProcess, startAuditProcess } from "./start-audit-process";

const IDLE_MS = 5 * MINUTE_MS;
export const MOST_AUDITS = 50;

/** The audit, in a process of its own, which starts on first use, and ends when it has long had no work. */
export class Auditor {
  private process: AuditProcess | undefined;
  private readonly waiting = new Map<number, (reply: z.infer<typeof jobReply>) => void>();
  private readonly unfinished = new Set<Promise<unknown>>();
  private readonly lastWithCommands = new Map<string, Promise<unknown>>();
  private readonly stopping = new AbortController();
  private lastId = 0;
  private cancelRest: Cancel | undefined;

  constructor(
    private readonly script: string,
    private readonly clock: Clock,
    /** Without it, no later host can end the commands of an audit that this one leaves. */
    private readonly store?: Store,
  ) {}

  get isStopped(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Two builds in one checkout would spoil each other, so those that run commands take turns. */
  async audit({ signal, ...request }: AuditRequest): Promise<Verdict> {
    if (this.unfinished.size >= MOST_AUDITS) {
      throw new OverseerError("refused", `${MOST_AUDITS} audits are under way. Try again when some have ended.`);
    }
    const turn = request.runCommands ? this.lastWithCommands.get(request.repo) : undefined;
    const result = this.track(Promise.allSettled([turn]).then(() => this.sendAudit(request, signal)));
    if (request.runCommands)
      this.lastWithCommands.set(
        request.repo,
        Promise.allSettled([result]).then(() => {}),
      );
    return verdict.parse(await result);
  }

  async takeBaseline(repo: string, folder: string): Promise<Baseline> {
    return baseline.parse(await this.track(this.send({ type: "baseline", repo, folder })));
  }

  async currentTree(repo: string): Promise<string> {
    return z.string().parse(await this.track(this.send({ type: "tree", repo })));
  }

  async compareCheckouts(request: ComparisonRequest): Promise<Comparison> {
    return comparison.parse(await this.track(this.send({ type: "compare", request })));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled(this.unfinished);
    this.cancelRest?.();
    await this.process?.end();
  }

  /** A worker's commands have a marker of their own, and are ended before its next. */
  private sendAudit(request: Omit<AuditRequest, "signal">, signal: AbortSignal | undefined): Promise<unknown> {
    const { runCommands, confinement } = request;
    const hasCommands = runCommands && (request.contractFile || request.contract?.verify?.length);
    if (!this.store || !hasCommands || confinement?.marker) return this.send({ type: "audit", request }, signal);
    return onRecord(this.store, ({ marker }) =>
      this.send(
        { type: "audit", request: { ...request, confinement: { sandbox: confinement?.sandbox, marker } } },
        signal,
      ),
    );
  }

  private track(work: Promise<unknown>): Promise<unknown> {
    this.unfinished.add(work);
    return work.finally(() => this.unfinished.delete(work));
  }

  private async send(job: Job, signal?: AbortSignal): Promise<unknown> {
    const signals = [this.stopping.signal, ...(signal ? [signal] : [])];
    const cancelled = () => new OverseerError("no-host", "The audit was cancelled.");
    if (signals.some(({ aborted }) => aborted)) throw cancelled();
    this.cancelRest?.();
    this.process ??= this.start();
    const [{ send }, id] = [this.process, ++this.lastId];
    const cancel = () => send({ id });
    for (const each of signals) each.addEventListener("abort", cancel);
    const { result, error } = await new Promise<z.infer<typeof jobReply>>((resolve) => {
      this.waiting.set(id, resolve);
      send({ id, job });
    });
    for (const each of signals) each.removeEventListener("abort", cancel);
    this.waiting.delete(id);
    if (this.waiting.size === 0) this.cancelRest = this.clock.after(IDLE_MS, () => this.rest());
    // A process that died could not end its commands.
    const marker = job.type === "audit" && job.request.confinement?.marker;
    if (marker && this.process?.send !== send) await endTree({ marker });
    if (signals.some(({ aborted }) => aborted)) throw cancelled();
    if (error) throw new OverseerError(error.code, error.message);
    return result;
  }

  private rest(): void {
    void this.process?.end();
    this.process = undefined;
  }

  private start(): AuditProcess {
    setMaxListeners(0, this.stopping.signal);
    const started = startAuditProcess(this.script, {
      onReply: (raw) => {
        const reply = jobReply.parse(raw);
        this.waiting.get(reply.id)?.(reply);
      },
      onExit: (cause) => {
        if (this.process !== started) return;
        this.process = undefined;
        const error = { code: "internal", message: `The audit's process failed: ${cause}` } as const;
        for (const [id, settle] of this.waiting) settle({ id, error });
      },
    });
    return started;
  }
}
