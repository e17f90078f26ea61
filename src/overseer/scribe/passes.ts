import type { Agent } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import { type Clock, MINUTE_MS } from "../base/clock";
import { fill } from "../base/text";
import { minuteOf } from "../memory/lines";
import { agentOwner } from "../memory/owner";
import type { MemoryProgress } from "../memory/progress";
import type { Settings } from "../settings/settings";
import { type Amounts, localDay } from "../spend/caps";
import type { Usage } from "../spend/usage";
import type { Store } from "../store/store";
import type { Ending, Worker } from "../workers/worker";
import type { Workers } from "../workers/workers";
import { type Conversations, type Message, messageText, onePassOf } from "./conversation";
import { allowanceOf } from "./plan";
import job from "./prompts/job.md";
import opening from "./prompts/opening.md";
import { SCRIBE, type ScribeRecords } from "./records";

const TIME_LIMIT_MS = 15 * MINUTE_MS;

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  usage: Usage;
  workers: Workers;
  memoryProgress: MemoryProgress;
  scribeRecords: ScribeRecords;
  conversations: Conversations;
}

/** One reading of the oldest unread conversation, by one worker. The cursor moves only when that worker is done. */
export class Passes {
  constructor(private readonly needs: Needs) {}

  underWay(agent: Agent): Worker | undefined {
    const { workers, scribeRecords } = this.needs;
    return workers.where("id = ?", [scribeRecords.of(agent.id).worker])[0];
  }

  /** What the pass that is under way was given. */
  messagesOf(agentId: string): Message[] {
    const { readsThrough } = this.needs.scribeRecords.of(agentId);
    return this.needs.conversations.unread(agentId).filter(({ number }) => number <= readsThrough);
  }

  today(agent: Agent): { passesToday: number; allowance: Amounts } {
    const { clock, settings, usage, workers } = this.needs;
    const { start, end } = localDay(clock.now());
    const ofToday = "parent = ? AND purpose = ? AND created_at >= ? AND created_at < ?";
    const passes = workers.where(ofToday, [agent.id, SCRIBE, start, end]);
    const used = usage.amountsOf(passes.map(({ sessionId }) => sessionId));
    return { passesToday: passes.length, allowance: allowanceOf(settingsInForce(agent, settings.read()), used) };
  }

  start(agent: Agent, reason: string): void {
    const { store, clock, settings, workers, scribeRecords, conversations } = this.needs;
    const messages = onePassOf(conversations.unread(agent.id));
    const last = messages.at(-1);
    // All of it is older than transcripts are kept.
    if (!last) return void conversations.markRead(agent.id, scribeRecords.of(agent.id).saidCount);
    const { backend, model, reflectModel } = settingsInForce(agent, settings.read());
    const text = { name: agent.name, now: minuteOf(clock.now()), messages: messages.map(messageText).join("\n\n") };
    store.transaction(() => {
      const worker = workers.add(agent, {
        ...{ purpose: SCRIBE, reason, backend, model: reflectModel ?? model, job, opening: fill(opening, text) },
        ...{ isReadOnly: true, operations: ["scribe.propose"], timeLimitMs: TIME_LIMIT_MS },
        allowance: this.today(agent).allowance,
      });
      scribeRecords.update(agent.id, { worker, readsThrough: last.number, proposals: 0, patterns: 0, suggestions: 0 });
    });
  }

  /** Notes how a pass ended. Only a failure is trouble: an interruption is tried again without a word. */
  settle(agent: Agent, { state, result }: Ending): void {
    const { store, clock, memoryProgress, scribeRecords, conversations } = this.needs;
    const { readsThrough, setbacks } = scribeRecords.of(agent.id);
    const [owner, now] = [agentOwner(agent.id), clock.now()];
    store.transaction(() => {
      const backoff = state === "done" ? { setbacks: 0, setbackAt: null } : { setbacks: setbacks + 1, setbackAt: now };
      scribeRecords.update(agent.id, { worker: null, ...backoff });
      if (state === "failed") memoryProgress.report(owner, { failure: result, failedAt: now });
      if (state !== "done") return;
      conversations.markRead(agent.id, readsThrough);
      memoryProgress.report(owner, { lastPassAt: now, failure: null, failedAt: null });
    });
  }
}
