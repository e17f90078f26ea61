import type { Time } from "./machine/time";

export type Sort = "the person's" | "approval" | "alert" | "question";

/** Something that somebody raised, and was told is a card now. */
export interface Raised {
  token: string;
  sort: Sort;
  sinceMs: number;
  /** Whether whoever raised it has stopped waiting. */
  isMoot(): boolean;
  /** Who must get its answer. */
  asker: string | undefined;
  id?: string;
  isShown?: boolean;
}

/** The person's acknowledged words, on their way to an agent. */
export interface Owed {
  token: string;
  to: string;
  card?: string;
}

/** A setting whose latest change may or may not have been saved. */
export class Possible<Value> {
  values: Value[];

  constructor(value: Value) {
    this.values = [value];
  }

  async change(value: Value, call: () => Promise<unknown>): Promise<void> {
    this.values.push(value);
    await call();
    this.values = [value];
  }
}

export const tokensIn = (text: string | null | undefined): string[] => text?.match(/\bn\d+x\b/g) ?? [];

/**
 * The model: what the person and the agents did, were told and received, as they saw it themselves. Nothing here is read
 * from the host. Each thing that they say carries a token, by which it is known wherever it turns up.
 */
export class Facts {
  readonly counts: Record<string, number> = {};
  readonly raised = new Map<string, Raised>();
  /** What the person tried on each card, acknowledged or not. */
  readonly personsActs = new Map<string, Set<"yes" | "no" | "words" | "dismissal">>();
  /** The tokens of what the person said yes to. */
  readonly allowed = new Set<string>();
  /** The overseers that the person has let carry on since their breaker last tripped. */
  readonly resumed = new Set<string>();
  readonly overseersActs = new Set<string>();
  readonly overseersWords = new Set<string>();
  readonly answers: { card: string; token: string | undefined }[] = [];
  readonly messages: Owed[] = [];
  readonly owed = new Map<string, Owed>();
  readonly rules: { agent: string; token: string; isPersons: boolean }[] = [];
  /** Who is stuck until the person acts, by the token of what they wait for. */
  readonly blocked = new Map<string, { who: string; isMoot(): boolean }>();
  /** What agents received, until it is checked. */
  readonly grants: string[] = [];
  readonly heard: { who: string; text: string }[] = [];
  readonly turns: { payer: string; isOwn: boolean; at: number; endedAt?: number; isChecked?: boolean }[] = [];
  readonly turnBudgets = new Map<string, Possible<number>>();
  readonly switches = new Map<string, Possible<boolean>>();
  readonly paused = new Possible(false);
  /** The files that each worker had written when its `done` was acknowledged, by its folder. */
  readonly handedIn = new Map<string, { path: string; text: string }>();
  /** From when nothing has happened for long enough that nothing should run. */
  isQuiet = false;
  /** False once an agent's own wake has come due since the evening, which is work that somebody asked for. */
  mayBeQuiet = true;
  private setBack = { atMs: -Infinity, byMs: 0 };
  private tokens = 0;

  constructor(private readonly time: Time) {}

  newToken(): string {
    return `n${++this.tokens}x`;
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  raise(token: string, sort: Sort, isMoot = () => false, asker?: string): void {
    this.count("cards");
    this.raised.set(token, { token, sort, isMoot, asker, sinceMs: this.time.trueMs });
  }

  /** The person's words count as received only in a turn that was finished. */
  receive(who: string, text: string): void {
    for (const [, token] of text.matchAll(
      /(?:The person (?:says|answer[^\n]*)|Answer to card-\w+):\s[^\n]*?\b(n\d+x)\./g,
    ))
      if (this.owed.get(token)?.to === who) this.owed.delete(token);
  }

  /** The manual lets a hold grow by as much as the clock went back, until a host has had a pass in which to notice. */
  noteSetBack(byMs: number): void {
    this.setBack = { atMs: this.time.trueMs, byMs };
    for (const card of this.raised.values()) card.sinceMs += Math.min(byMs, 35_000);
  }

  noteOutage(forMs: number): void {
    if (this.time.trueMs - forMs - this.setBack.atMs > 30_000) return;
    for (const card of this.raised.values()) card.sinceMs += this.setBack.byMs;
  }
}
