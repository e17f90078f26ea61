import { LIMITS } from "../../src/overseer/base/limits";

/** Runs with a lower limit, where the real one would take long to reach. */
export async function withLimits(lower: Partial<Record<keyof typeof LIMITS, number>>, test: () => Promise<void>) {
  const before = { ...LIMITS };
  Object.assign(LIMITS, lower);
  await test().finally(() => Object.assign(LIMITS, before));
}
