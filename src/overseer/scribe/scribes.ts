import type { Agent, Agents } from "../agents/agents";
import { type Clock, HOUR_MS, MINUTE_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import type { Log } from "../base/log";
import { type DueAt, earliest } from "../base/reconcile";
import type { MemoryAccess } from "../memory/access";
import { agentOwner } from "../memory/owner";
import type { MemoryProgress } from "../memory/progress";
import type { Deliveries } from "../sessions/deliveries";
import { isInTurn, type MayStartTurn, type Session } from "../sessions/session";
import type { Settings } from "../settings/settings";
import type { Usage } from "../spend/usage";
import type { Trust } from "../windows/windows";
import { hasEnded } from "../workers/worker";
import type { Workers } from "../workers/workers";
import type { Passes } from "./passes";
import { nextPass } from "./plan";
import { SCRIBE, type ScribeRecords } from "./records";

// Each is a CLI's process of several hundred megabytes.
const AT_ONCE = 2;
const ABSENCE_MS = 5 * MINUTE_MS;
const CATCHING_UP_MS = HOUR_MS;

interface Needs {
  clock: Clock;
  log: Log;
  settings: Settings;
  agents: Agents;
  deliveries: Deliveries;
  usage: Usage;
  workers: Workers;
  memoryAccess: MemoryAccess;
  memoryProgress: MemoryProgress;
  scribeRecords: ScribeRecords;
  passes: Passes;
  /** False when this host was started with its scribes off. */
  mayReflect: boolean;
  mayStartTurn: MayStartTurn;
  trust(): Trust;
}

/** Starts each agent's passes when they are due, ends them when the agent has work, and reports how far they are. */
export class Scribes {
  private readonly lastOnAt = new Map<string, number>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { agents, log } = this.needs;
    return earliest(
      [...agents.all(), ...agents.deleted()].map((agent) => {
        try {
          const session = agents.findSession(agent);
          return session && this.keep(agent, session);
        } catch (error) {
          if (codeOf(error) === "storage") log("warn", `The scribe of ${agent.name} waits: ${messageOf(error)}`);
          else log("error", `The scribe of ${agent.name} failed: ${messageOf(error)}`);
          return undefined;
        }
      }),
    );
  }

  private keep(agent: Agent, session: Session): DueAt {
    const { clock, workers, memoryProgress, passes } = this.needs;
    const isOn = this.isOn(agent);
    const worker = passes.underWay(agent);
    if (worker && hasEnded(worker.state)) passes.settle(agent, { state: worker.state, result: worker.result ?? "" });
    else if (worker && (!isOn || isInTurn(session)))
      workers.end(worker, {
        state: "interrupted",
        result: isOn ? "Its agent started a turn." : "It was switched off.",
      });
    if (isOn) this.noteReturn(agent);
    const next = isOn && !passes.underWay(agent) ? this.plan(agent, session) : undefined;
    const isDue = next !== undefined && next.at <= clock.now();
    if (isDue && this.hasRoom(agent)) passes.start(agent, next.reason);
    const scribeState = !isOn ? "off" : passes.underWay(agent) ? "reading" : "waiting";
    const nextPassAt = isDue ? undefined : next?.at;
    memoryProgress.report(agentOwner(agent.id), { scribeState, nextPassAt: nextPassAt ?? null });
    return nextPassAt;
  }

  private isOn(agent: Agent): boolean {
    const { settings, memoryAccess, mayReflect, trust } = this.needs;
    const { reflect, paused } = settings.read();
    const isWanted = mayReflect && reflect && agent.settings.reflect !== false;
    return (
      isWanted && agent.switchedOn && !paused && trust() !== "untrusted" && memoryAccess.isOn(agentOwner(agent.id))
    );
  }

  /** What went unread while it was off, or the computer slept, is no trouble until it has had time to read it. */
  private noteReturn({ id }: Agent): void {
    const { clock, memoryProgress } = this.needs;
    const wasAway = clock.now() - (this.lastOnAt.get(id) ?? 0) > ABSENCE_MS;
    const { unreadSince, warnedAt } = memoryProgress.of(agentOwner(id));
    if (wasAway && unreadSince !== null && warnedAt === null)
      memoryProgress.report(agentOwner(id), { catchingUpUntil: clock.now() + CATCHING_UP_MS });
    this.lastOnAt.set(id, clock.now());
  }

  /** Undefined when there is nothing to read, or the agent is not at rest. */
  private plan(agent: Agent, session: Session) {
    const { clock, deliveries, usage, memoryProgress, scribeRecords, passes, mayStartTurn, trust } = this.needs;
    const { unreadSince, ...progress } = memoryProgress.of(agentOwner(agent.id));
    if (unreadSince === null || isInTurn(session) || session.trouble !== null || trust() !== "trusted")
      return undefined;
    if (deliveries.queued(session.id).length > 0 || mayStartTurn(session).whyNot) return undefined;
    const record = scribeRecords.of(agent.id);
    const lastTurnAt = Math.max(record.lastSaidAt ?? 0, usage.latestOwn(agent.id)?.at ?? 0);
    return nextPass({ ...progress, ...record, ...passes.today(agent), unreadSince, lastTurnAt, now: clock.now() });
  }

  /** Its own last pass has yet to say what it used until its process is gone. */
  private hasRoom({ id }: Agent): boolean {
    const live = this.needs.workers.where("is_cleared = 0 AND purpose = ?", [SCRIBE]);
    return live.length < AT_ONCE && live.every(({ parent }) => parent !== id);
  }
}
