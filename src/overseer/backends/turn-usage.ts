import { z } from "zod";
import type { Tokens } from "./quirks";

/** A count that is missing or senseless is nothing. */
export const tokenCount = z.int().nonnegative().catch(0);

const withUsage = z.object({
  usage: z.object({
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    cachedReadTokens: tokenCount,
    cachedWriteTokens: tokenCount,
  }),
});

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

/** The tokens in the answer to a prompt. Writing to a cache is paid for like any other input. */
export function tokensIn(response: unknown): Tokens | undefined {
  const usage = withUsage.safeParse(response).data?.usage;
  if (!usage) return undefined;
  const { inputTokens, outputTokens, cachedReadTokens, cachedWriteTokens } = usage;
  return { inputTokens: inputTokens + cachedWriteTokens, outputTokens, cachedTokens: cachedReadTokens };
}

export function addTokens(first: Tokens, second: Tokens): Tokens {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    cachedTokens: first.cachedTokens + second.cachedTokens,
  };
}

// Our total is a sum of differences, so it may lie a rounding error above the backend's.
const ROUNDING_USD = 1e-9;

/** Turns a backend's running cost into each turn's own. What is spent between turns goes to the next one. */
export class CostMeter {
  private uncountedUsd: number | null = null;

  /** `totalUsd` is the part of the running cost that has been counted already. */
  constructor(private totalUsd: number) {}

  note({ amount, currency }: { amount: number; currency: string }): void {
    if (currency !== "USD" || amount < 0) return;
    // Nothing spent is no sign of a new start: a failed turn may report it.
    const hasStartedAgain = amount > 0 && amount < this.totalUsd - ROUNDING_USD;
    const addedUsd = hasStartedAgain ? amount : Math.max(0, amount - this.totalUsd);
    this.uncountedUsd = (this.uncountedUsd ?? 0) + addedUsd;
    if (amount > 0) this.totalUsd = amount;
  }

  get soFarUsd(): number | null {
    return this.uncountedUsd;
  }

  /** Null when the backend has reported no cost since the last call. */
  take(): number | null {
    const costUsd = this.uncountedUsd;
    this.uncountedUsd = null;
    return costUsd;
  }
}

/** In mid-turn a backend gives only the size of its context. Whatever that grows by was not read from a cache. */
export class ContextGrowth {
  private lastSize: number | undefined;
  tokens = 0;

  note(size: number): void {
    if (!Number.isSafeInteger(size) || size <= 0) return;
    this.tokens += Math.max(0, size - (this.lastSize ?? size));
    this.lastSize = size;
  }
}
