import { z } from "zod";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import type { Cards } from "../inbox/cards";
import { readJsonFile, replaceFile } from "../install/files";
import { KEEPER } from "../ledger/ledger";
import type { Store } from "../store/store";

// A reload or a takeover is shorter than this, and is not worth a card.
const WORTH_TELLING_MS = 3 * MINUTE_MS;
const PULSE_GAP_MS = 25 * SECOND_MS;

const pulse = z.object({ at: z.number(), working: z.boolean(), stoppedBecause: z.string().optional() });
type Pulse = z.infer<typeof pulse>;

const SLEPT = "the computer slept, or Overseer's process was suspended";
const CRASHED = "Overseer's process ended without warning: a crash, a forced quit or a power cut";

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  /** A file outside the store, so that a quiet fleet adds nothing to the journal. */
  pulseFile: string;
  /** Whether any agent is meant to be running. */
  hasWork(): boolean;
}

/** Notices that time passed with no keeper, and tells the person when and why. */
export class Downtime {
  private last: Pulse | undefined;
  private whyIfGap = CRASHED;

  constructor(private readonly needs: Needs) {
    try {
      this.last = pulse.parse(readJsonFile(needs.pulseFile));
    } catch {
      // Without a pulse there is nothing to compare with.
    }
  }

  async reconcile(): Promise<undefined> {
    const { store, clock, hasWork } = this.needs;
    const { last } = this;
    const now = clock.now();
    const working = hasWork();
    if (last?.working && now - last.at > WORTH_TELLING_MS) {
      this.tell(last.at, now, last.stoppedBecause ?? this.whyIfGap);
      await store.durable();
    }
    this.whyIfGap = SLEPT;
    const isStale = working && (!last || last.stoppedBecause || Math.abs(now - last.at) >= PULSE_GAP_MS);
    if (isStale || working !== (last?.working ?? false)) this.write({ at: now, working });
  }

  noteStop(because: string): void {
    this.write({ at: this.needs.clock.now(), working: this.needs.hasWork(), stoppedBecause: because });
  }

  private tell(from: number, to: number, because: string): void {
    const when = (time: number) =>
      new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    this.needs.cards.raise({
      kind: "report",
      topic: "downtime",
      key: "latest",
      source: KEEPER,
      title: `Work stopped from ${when(from)} to ${when(to)}`,
      body: `It stopped because ${because}. Your agents are carrying on from where they were.`,
    });
  }

  private write(next: Pulse): void {
    this.last = next;
    replaceFile(this.needs.pulseFile, JSON.stringify(next), 0o600);
  }
}
