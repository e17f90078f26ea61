import { MINUTE_MS } from "../base/clock";
import type { Trouble } from "../sessions/remedies";
import type { Ending, Worker } from "./worker";

const ATTEMPTS = 3;

export interface WorkerFacts {
  worker: Pick<Worker, "isReadOnly" | "wasReminded" | "workedMs" | "timeLimitMs">;
  /** Why it cannot go on for now. */
  whyHeld: string | undefined;
  whyNotSpend: string | undefined;
  failure: { kind: Trouble; detail: string; count: number } | undefined;
  /** Its turn is over, and nothing more is owed to it. */
  isSilent: boolean;
}

/** How a worker ends that has not called `done`, or undefined while it may go on. */
export function endingOf({ worker, whyHeld, whyNotSpend, failure, isSilent }: WorkerFacts): Ending | undefined {
  const { isReadOnly, wasReminded, workedMs, timeLimitMs } = worker;
  const interrupted = (result: string): Ending => ({ state: "interrupted", result });
  const failed = (result: string): Ending => ({ state: "failed", result });
  if (whyNotSpend) return interrupted(whyNotSpend);
  if (whyHeld && isReadOnly) return interrupted(whyHeld);
  if (failure) {
    const { kind, detail, count } = failure;
    const mayBeAwaited = kind === "limit" || kind === "sign-in";
    if (kind === "missing") return failed(detail);
    if (mayBeAwaited ? isReadOnly : count >= ATTEMPTS)
      return kind === "limit" || kind === "provider" ? interrupted(detail) : failed(detail);
  }
  if (isSilent && wasReminded) return failed("It stopped twice without calling done.");
  if (timeLimitMs === null || workedMs < timeLimitMs) return undefined;
  return failed(`It did not finish within ${Math.round(timeLimitMs / MINUTE_MS)} minutes.`);
}
