import { setImmediate as nextTick } from "node:timers/promises";
import { type Clock, MINUTE_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";

/** The lane of the person, whose windows and commands do not take turns and have no limit by the minute. */
export const PERSONS_LANE = "person";

const NODES_BACKLOG = 511;

interface Lane {
  underWay: number;
  admitted: number;
  thisMinute: { calls: number; bytes: number };
  /** Resolves when the next call may begin. */
  turn: Promise<void>;
}

/** What one request asks for. An MCP batch is several calls. */
export interface Load {
  calls: number;
  bytes: number;
}

const tooMany = (message: string) => new OverseerError("too-many", message);
export const tooManyAtOnce = (most: number) =>
  tooMany(`You may have ${most} calls under way. Wait for some answers, then try again.`);

/**
 * Gives each caller a lane. Only a few calls of a lane begin in each turn of the event loop, so another caller never
 * waits behind a whole flood.
 */
export class Admission {
  private readonly lanes = new Map<string, Lane>();
  private minuteBeganAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly clock: Clock,
    private readonly connectionsSoFar: () => number,
  ) {}

  async admit<Result>(name: string, load: Load, work: () => Promise<Result>): Promise<Result> {
    const lane = this.laneOf(name);
    const isPerson = name === PERSONS_LANE;
    const most = isPerson ? LIMITS.personsCallsAtOnce : LIMITS.callsAtOnce;
    if (lane.underWay + load.calls > most) throw tooManyAtOnce(most);
    if (!isPerson) charge(lane.thisMinute, load);
    lane.underWay += load.calls;
    try {
      if (!isPerson) {
        const { turn } = lane;
        if (++lane.admitted % LIMITS.callsATurn === 0) lane.turn = turn.then(() => this.nextTurn());
        await turn;
      }
      return await work();
    } finally {
      lane.underWay -= load.calls;
    }
  }

  /** Node accepts one connection in each turn, so those that wait are let in first: another caller's may be among them. */
  private async nextTurn(): Promise<void> {
    await nextTick();
    for (let turns = 0, before = -1; turns < NODES_BACKLOG && before !== this.connectionsSoFar(); turns++) {
      before = this.connectionsSoFar();
      await nextTick();
    }
  }

  private laneOf(name: string): Lane {
    // A clock that was set back begins a new minute too.
    if (Math.abs(this.clock.now() - this.minuteBeganAt) >= MINUTE_MS) this.beginMinute();
    const lane = this.lanes.get(name) ?? {
      underWay: 0,
      admitted: 0,
      thisMinute: { calls: 0, bytes: 0 },
      turn: Promise.resolve(),
    };
    this.lanes.set(name, lane);
    return lane;
  }

  private beginMinute(): void {
    this.minuteBeganAt = this.clock.now();
    for (const [name, lane] of this.lanes) {
      if (lane.underWay === 0) this.lanes.delete(name);
      else lane.thisMinute = { calls: 0, bytes: 0 };
    }
  }
}

function charge(used: Load, { calls, bytes }: Load): void {
  if (used.calls + calls > LIMITS.callsAMinute)
    throw tooMany(`You may make ${LIMITS.callsAMinute} calls a minute. Try again in a minute.`);
  if (used.bytes + bytes > LIMITS.bytesAMinute)
    throw tooMany(`You may send ${LIMITS.bytesAMinute} bytes a minute. Try again in a minute.`);
  used.calls += calls;
  used.bytes += bytes;
}
