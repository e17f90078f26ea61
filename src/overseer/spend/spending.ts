import { z } from "zod";
import type { TurnUsage } from "../backends/backend";
import { type Clock, HOUR_MS } from "../base/clock";
import type { Session } from "../sessions/session";
import type { Store } from "../store/store";
import { spikeIn } from "./breaker";
import { type Amounts, budgetReached, type Caps, ceilingReached, type Pause, pauseText } from "./caps";
import type { Payer, Usage } from "./usage";

export const pauseTables = [
  `CREATE TABLE spend_pauses (
    id TEXT PRIMARY KEY, cause TEXT, because TEXT, resumed_after_seq INTEGER NOT NULL DEFAULT 0)`,
];

const pauseRow = z.object({
  cause: z.enum(["budget", "tokens", "turns", "ceiling", "breaker"]).nullable(),
  because: z.string().nullable(),
  /** Usage up to this row is what the person has seen and resumed from. */
  resumedAfterSeq: z.int(),
});

/** An agent, as far as spending goes. */
export interface Account {
  id: string;
  name: string;
  caps: Caps;
  hasBreaker: boolean;
  /** Its session, while it is switched on. */
  session: Session | undefined;
}

interface Needs {
  store: Store;
  clock: Clock;
  usage: Usage;
  payerOf(session: Session): Payer;
  accountOf(agentId: string): Account | undefined;
}

/** Decides from the usage rows whether a session may spend, so a raised cap or a new day counts at once. */
export class Spending {
  constructor(private readonly needs: Needs) {}

  /** With `soFar`, it is about the turn that is running. */
  whyNot(session: Session, soFar?: TurnUsage): string | undefined {
    const pause = this.pauseOf(session, soFar);
    return pause && pauseText(pause);
  }

  pauseOf(session: Session, soFar?: TurnUsage): Pause | undefined {
    const { usage, payerOf, accountOf } = this.needs;
    const { agentId, overseerId, isOwn } = payerOf(session);
    const [account, overseer] = [agentId, overseerId].map((id) => (id === null ? undefined : accountOf(id)));
    const running = { dollars: soFar?.costUsd ?? 0, tokens: soFar ? soFar.inputTokens + soFar.outputTokens : 0 };
    const tripped = account?.hasBreaker && isOwn ? this.breakerOf(account.id, soFar && running) : undefined;
    if (tripped) return tripped;
    const used = usage.amountsToday("agent_id", agentId);
    const withRunning = { ...used, dollars: used.dollars + running.dollars, tokens: used.tokens + running.tokens };
    const spent = account && budgetReached(withRunning, account.caps);
    if (spent || !overseer?.caps.ceiling) return spent;
    const sharedUsd = usage.amountsToday("overseer_id", overseer.id).dollars + running.dollars;
    return ceilingReached(sharedUsd, overseer.caps.ceiling, overseer.name);
  }

  /** The pause that the person was last told of. A tripped breaker stays here until they resume. */
  noted(agentId: string): Pause | undefined {
    const { cause, because } = this.row(agentId) ?? {};
    return cause && because ? { cause, because } : undefined;
  }

  note(agentId: string, pause: Pause | undefined, resumedAfterSeq = this.row(agentId)?.resumedAfterSeq ?? 0): void {
    const values = [agentId, pause?.cause ?? null, pause?.because ?? null, resumedAfterSeq];
    this.needs.store.run("INSERT OR REPLACE INTO spend_pauses VALUES (?, ?, ?, ?)", values);
  }

  /** The hour ends with its latest turn, so neither the passing of time nor a jump of the clock trips it. */
  private breakerOf(agentId: string, running: Omit<Amounts, "turns"> | undefined): Pause | undefined {
    const { clock, usage } = this.needs;
    const noted = this.noted(agentId);
    if (noted?.cause === "breaker") return noted;
    const end = running ? clock.now() : usage.latestOwn(agentId)?.at;
    if (end === undefined) return undefined;
    const { dollars, tokens } = usage.ownHourUpTo(agentId, end, this.row(agentId)?.resumedAfterSeq ?? 0);
    const lastHour = { dollars: dollars + (running?.dollars ?? 0), tokens: tokens + (running?.tokens ?? 0) };
    return spikeIn(lastHour, () => usage.ownHoursOfWeekUpTo(agentId, end - HOUR_MS));
  }

  private row(agentId: string) {
    return this.needs.store.get(pauseRow, "SELECT * FROM spend_pauses WHERE id = ?", [agentId]);
  }
}
