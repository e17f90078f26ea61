import type { Agent } from "../../agents/agents";
import type { Notes } from "../../agents/notes";
import { settingsInForce } from "../../agents/settings";
import { type Clock, HOUR_MS, MINUTE_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { homePaths } from "../../base/home";
import { LIMITS } from "../../base/limits";
import type { Caller } from "../../base/operation";
import { scrubSecrets } from "../../base/secrets";
import { fill, oneLine } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import { raisedBy } from "../../sessions/session";
import type { Store } from "../../store/store";
import { COPY, type LimitNeeds, requireRoom } from "../../workers/limits";
import type { Worker } from "../../workers/worker";
import type { Crews } from "../crews";
import { type ConversationNeeds, carriedConversation, openingMessageOf } from "./conversation";
import identity from "./prompts/identity.md";
import opening from "./prompts/opening.md";
import type { RunsOn } from "./runs-on";

export const MOST_AN_HOUR = 12;
const LIMIT_MINUTES = 20;
const STOCK_JOB = "Take a fresh look at the mission below, and say where it stands and what has been missed.";

interface Needs extends ConversationNeeds, LimitNeeds {
  home: string;
  store: Store;
  clock: Clock;
  cards: Cards;
  notes: Notes;
  crews: Crews;
}

type Carried = Record<"notes" | "conversation" | "mission", string>;

/** A one-off copy is a read-only worker that knows what its agent knows. Like any worker, it is handed the memory. */
export class OneOffs {
  constructor(private readonly needs: Needs) {}

  of({ id }: Agent, limit: number): Worker[] {
    return this.needs.workers.where("parent = ? AND purpose = ? ORDER BY seq DESC LIMIT ?", [id, COPY, limit]);
  }

  async gather(source: Agent): Promise<Carried> {
    const { agents, crews, notes } = this.needs;
    const sessionId = agents.findSession(source)?.id ?? source.id;
    const mission = crews.ledBy(source.id)?.goal ?? openingMessageOf(this.needs, sessionId) ?? source.settings.job;
    if (!mission)
      throw new OverseerError("refused", `There is nothing to copy: ${source.name} has had no opening message.`);
    return {
      notes: await notes.briefingPart(source),
      conversation: await carriedConversation(this.needs, sessionId, source.name),
      mission: await scrubSecrets(mission),
    };
  }

  start(source: Agent, order: RunsOn & Carried & { job: string | undefined }, caller: Caller): Worker {
    const { home, settings, sessions, workers, crews } = this.needs;
    const { backend, model, job = STOCK_JOB, notes, conversation, mission } = order;
    if (!source.switchedOn) throw new OverseerError("refused", `${source.name} is switched off. Switch it on first.`);
    requireRoom(this.needs, source, COPY);
    this.requireNoBurst();
    const crew = crews.ledBy(source.id);
    const project = crew?.project ?? source.project;
    const name = sessions.freeName(`Copy of ${source.name}`, project);
    const reportsBack = caller.role !== "person";
    const slots = { name, source: source.name, backend, model: model ? `the model ${model}` : "its default model" };
    const brief = { job, minutes: `${LIMIT_MINUTES}`, reader: reportsBack ? source.name : "the person" };
    const workspace = settingsInForce(source, settings.read()).workspace ?? homePaths(home).agent(source.id);
    const id = workers.add(source, {
      ...{ purpose: COPY, name, project, backend, model, reportsBack, isReadOnly: true },
      folder: source.kind === "overseer" ? null : (crew?.checkout ?? workspace),
      timeLimitMs: LIMIT_MINUTES * MINUTE_MS,
      job: fill(identity, slots),
      opening: fill(opening, { ...slots, ...brief, notes, conversation, mission }),
      reason: `${reportsBack ? source.name : "The person"} asked for it: ${oneLine(job, LIMITS.title)}`,
    });
    const worker = workers.get(id);
    sessions.update(worker.sessionId, { subject: oneLine(job, LIMITS.title) });
    return worker;
  }

  /** A copy that the person asked for reports to them, and leaves its agent asleep. */
  reconcile(): undefined {
    const { store, cards, sessions, workers } = this.needs;
    const isOwed = "purpose = ? AND NOT reports_back AND NOT was_reported AND ended_at IS NOT NULL";
    for (const worker of workers.where(isOwed, [COPY])) {
      const session = sessions.find(worker.sessionId);
      store.transaction(() => {
        workers.update(worker, { wasReported: true });
        if (!session || worker.state === "cancelled") return;
        const body = worker.result ?? "";
        const title = `${session.name}${worker.state === "done" ? `: ${body.split("\n")[0]}` : " did not finish"}`;
        cards.raise({ kind: "report", topic: COPY, title, body, isForPerson: true, ...raisedBy(session) });
      });
    }
  }

  /** One that ended before its backend opened a conversation never started. */
  private requireNoBurst(): void {
    const { clock, workers } = this.needs;
    const hasStarted = "ended_at IS NULL OR session_id IN (SELECT id FROM sessions WHERE backend_session IS NOT NULL)";
    const now = clock.now();
    const recent = `purpose = ? AND created_at > ? AND created_at <= ? AND (${hasStarted})`;
    if (workers.where(recent, [COPY, now - HOUR_MS, now]).length < MOST_AN_HOUR) return;
    throw new OverseerError("refused", `${MOST_AN_HOUR} copies have started in the last hour. Try again later.`);
  }
}
