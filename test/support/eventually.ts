import { setTimeout as delay } from "node:timers/promises";

/** Retries `check` until it stops throwing, for state that another process changes. Fails with its last error. */
export async function eventually<Result>(check: () => Result | Promise<Result>, limitMs = 15_000): Promise<Result> {
  const deadline = performance.now() + limitMs;
  for (let gapMs = 5; ; gapMs = Math.min(gapMs * 2, 200)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await delay(gapMs);
  }
}
