import { codeOf, messageOf } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { Log } from "../base/log";
import type { Operation } from "../base/operation";
import { lineageOf } from "../base/process-table";
import { type TerminalReport, terminalReport } from "../terminals/events";
import { BrakingDispatcher } from "./braking-dispatcher";
import type { Call } from "./dispatcher";

const REPORT = "terminals.report";

type Needs = ConstructorParameters<typeof BrakingDispatcher>[1] & { log: Log };

interface Kept extends Pick<Call, "identity" | "requestKey"> {
  input: TerminalReport;
  sizeBytes: number;
}

/** Keeps in memory the hooks' reports that the disk refuses. No hook speaks twice, and a full disk has no room for its spool. */
export class ReportKeepingDispatcher extends BrakingDispatcher {
  private kept: Kept[] = [];
  private saving: Promise<unknown> | undefined;
  private keeping: Promise<unknown> = Promise.resolve();
  private readonly log: Log;
  private readonly now: () => number;

  constructor(table: Record<string, Operation>, needs: Needs) {
    super(table, needs);
    this.log = needs.log;
    this.now = () => needs.clock.now();
  }

  override call(call: Call): Promise<unknown> {
    return call.name === REPORT ? this.report(call) : super.call(call);
  }

  /** A step of the keeper's. */
  async saveKeptReports(): Promise<undefined> {
    if (this.kept.length > 0) await this.saveKept();
  }

  private async report(call: Call): Promise<unknown> {
    this.permitted(REPORT, call.identity);
    try {
      // It must not overtake them, or a dialog that it closes would get its card afterwards.
      const refusal = this.kept.length > 0 ? await this.saveKept() : undefined;
      if (refusal) throw refusal;
      return await super.call(call);
    } catch (error) {
      if (codeOf(error) !== "storage") throw error;
      // One at a time, so that they keep their order.
      this.keeping = this.keeping.then(() => this.keep(call)).catch((fault: unknown) => this.warnOfLoss(fault));
      await this.keeping;
      throw error;
    }
  }

  private async keep({ input, identity, requestKey }: Call): Promise<void> {
    if (requestKey && this.kept.some((each) => each.requestKey === requestKey)) return;
    const parsed = await terminalReport.safeParseAsync(input);
    if (!parsed.success) return;
    // Its hook leaves now, and its pid may be another's by the time that there is room.
    const { listener: _leaving, ...report } = parsed.data;
    const startedAt = report.startedAt ?? (await lineageOf(report.pid))[0]?.startedAt;
    if (!startedAt) return;
    const sizeBytes = Buffer.byteLength(JSON.stringify(report));
    this.kept.push({ input: { ...report, startedAt, heardAt: this.now() }, identity, requestKey, sizeBytes });
    this.keepWithin(LIMITS.spooledReports, () => 1);
    this.keepWithin(LIMITS.keptReportBytes, (each) => each.sizeBytes);
  }

  /** As in the spool, the agent that has most loses its oldest. */
  private keepWithin(most: number, weigh: (each: Kept) => number): void {
    while (this.kept.reduce((sum, each) => sum + weigh(each), 0) > most) {
      const shares = new Map<number, number>();
      for (const each of this.kept) shares.set(each.input.pid, (shares.get(each.input.pid) ?? 0) + weigh(each));
      const largest = Math.max(...shares.values());
      this.forget(this.kept.find(({ input }) => shares.get(input.pid) === largest));
    }
  }

  /** Resolves to the disk's refusal, if any are left. */
  private saveKept(): Promise<unknown> {
    this.saving ??= this.saveInOrder().finally(() => {
      this.saving = undefined;
    });
    return this.saving;
  }

  private async saveInOrder(): Promise<unknown> {
    const abandoned = new AbortController().signal;
    for (let [next] = this.kept; next; [next] = this.kept) {
      try {
        await super.call({ ...next, name: REPORT, abandoned });
      } catch (error) {
        if (codeOf(error) === "storage") return error;
        this.warnOfLoss(error);
      }
      this.forget(next);
    }
    return undefined;
  }

  private forget(report: Kept | undefined): void {
    this.kept = this.kept.filter((each) => each !== report);
  }

  private warnOfLoss(error: unknown): void {
    this.log("warn", `Dropped a report that waited for room on the disk: ${messageOf(error)}`);
  }
}
