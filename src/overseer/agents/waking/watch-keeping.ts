import { MINUTE_MS, SECOND_MS } from "../../base/clock";
import { messageOf } from "../../base/errors";
import type { Log } from "../../base/log";
import { type DueAt, earliest } from "../../base/reconcile";
import { fenced } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import { KEEPER, type Ledger } from "../../ledger/ledger";
import type { Deliveries } from "../../sessions/deliveries";
import type { PermissionPolicy } from "../../sessions/permission-policy";
import { raisedBy, type Session } from "../../sessions/session";
import type { Settings } from "../../settings/settings";
import type { Store } from "../../store/store";
import type { Trust } from "../../windows/windows";
import type { Agent, Agents } from "../agents";
import { permissionOf } from "./watch-permission";
import { type Ending, type RunNeeds, runWatch } from "./watch-run";
import { nameOf, newsText, type ShellWatches, type Watch } from "./watches";

/** The wait after each death in a row. One more stops it. */
const RESTART_GAPS_MS = [1, 2, 5, 15].map((seconds) => seconds * SECOND_MS);
const HEALTHY_AFTER_MS = 5 * MINUTE_MS;

interface Needs extends RunNeeds {
  store: Store;
  log: Log;
  ledger: Ledger;
  settings: Settings;
  cards: Cards;
  deliveries: Deliveries;
  agents: Agents;
  shellWatches: ShellWatches;
  policyFor(agent: Agent): PermissionPolicy;
  trust(): Trust;
  onEnded(): void;
}

/** A new host starts each watch at once, so none of this is stored. */
interface Life {
  deaths: number;
  waitFrom: number;
  waitMs: number;
  running?: { spec: string; stopping: AbortController; ended: Promise<void> } | undefined;
}

/** Keeps the command of each watch running while its agent is switched on, asleep or not. */
export class WatchKeeping {
  private readonly lives = new Map<string, Life>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { store, shellWatches } = this.needs;
    const dueAt = earliest(shellWatches.all().map((watch) => store.transaction(() => this.keep(watch))));
    for (const [id, { running }] of this.lives) {
      if (shellWatches.find(id)) continue;
      if (running) running.stopping.abort();
      else this.lives.delete(id);
    }
    return dueAt;
  }

  async stopAll(): Promise<void> {
    const running = [...this.lives.values()].flatMap((life) => life.running ?? []);
    for (const { stopping } of running) stopping.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  private keep(watch: Watch): DueAt {
    const { clock, settings, agents, shellWatches, sandboxes, policyFor, trust } = this.needs;
    const agent = agents.find(watch.agentId);
    if (!agent) return void shellWatches.remove(watch);
    const life = this.lives.get(watch.id) ?? { deaths: 0, waitFrom: 0, waitMs: 0 };
    this.lives.set(watch.id, life);
    const session = agents.ensureSession(agent);
    const isOn = agent.switchedOn && !settings.read().paused && trust() !== "untrusted";
    const permission = isOn && permissionOf(this.needs, watch, session, policyFor(agent));
    if (permission === "refused") return void this.close(watch, session, "was not allowed by the person.");
    const spec = JSON.stringify([watch.everyMs, sandboxes.of(agent)]);
    if (permission !== "allowed" || life.running?.spec !== spec) life.running?.stopping.abort();
    if (permission !== "allowed" || life.running || trust() === "unknown") return undefined;
    const dueAt = life.waitFrom + (life.deaths > 0 ? life.waitMs : (watch.everyMs ?? 0));
    if (life.waitFrom <= clock.now() && clock.now() < dueAt) return dueAt;
    const stopping = new AbortController();
    life.running = { spec, stopping, ended: this.run({ watch, agent, session, life }, stopping.signal) };
    return undefined;
  }

  private async run(of: { watch: Watch; agent: Agent; session: Session; life: Life }, stop: AbortSignal) {
    const { store, clock, log, shellWatches, onEnded } = this.needs;
    const { watch, agent, session, life } = of;
    const whileSet = (change: (current: Watch) => void) => {
      const current = shellWatches.find(watch.id);
      if (current) store.transaction(() => change(current));
    };
    const onLines = (lines: string) => whileSet((current) => shellWatches.addLines(current, lines));
    const startedAt = clock.now();
    try {
      // A yes must be on disk before the command runs, which is also after the keeper's transaction.
      await Promise.resolve().then(() => store.durable());
      const ending = await runWatch(this.needs, { watch, agent, sessionId: session.id, stop, onLines });
      if (ending.how !== "died" || clock.now() - startedAt >= HEALTHY_AFTER_MS) life.deaths = 0;
      life.waitFrom = clock.now();
      whileSet((current) => this.actOn(ending, current, session, life));
      life.running = undefined;
      onEnded();
    } catch (error) {
      Object.assign(life, { running: undefined, deaths: 1, waitFrom: clock.now(), waitMs: MINUTE_MS });
      log("error", `Could not keep ${watch.id}: ${messageOf(error)}`);
    }
  }

  private actOn(ending: Ending, watch: Watch, session: Session, life: Life): void {
    if (ending.how === "finished") this.close(watch, session, "has finished, with exit code 0.");
    if (ending.how === "flooded") this.giveUp(watch, session, "printed too much", ending.why);
    if (ending.how === "polled") {
      const isChange = watch.outputDigest !== null && watch.outputDigest !== ending.digest;
      this.needs.shellWatches.update(watch, { outputDigest: ending.digest, ...(isChange && { news: ending.output }) });
    }
    if (ending.how !== "died") return;
    const gapMs = RESTART_GAPS_MS[life.deaths++];
    if (gapMs === undefined) this.giveUp(watch, session, `failed ${life.deaths} times in a row`, ending.why);
    else life.waitMs = gapMs;
  }

  private giveUp(watch: Watch, session: Session, fault: string, why: string): void {
    const { cards, ledger } = this.needs;
    this.close(watch, session, `was stopped, since it ${fault}:\n${fenced(why)}`);
    const title = `A watch of ${session.name} was stopped: it ${fault}`;
    const body = `${watch.command}\n\n${why}\n\n${session.name} has been told.`;
    ledger.record({ actor: KEEPER, action: "watch.stopped", summary: title, reason: why, sessionId: session.id });
    cards.raise({ kind: "alert", topic: "watch-stopped", key: session.id, title, body, ...raisedBy(session) });
  }

  private close(watch: Watch, session: Session, outcome: string): void {
    const text = `${newsText(watch)}\n\n${nameOf(watch)} ${outcome}`.trim();
    this.needs.shellWatches.remove(watch);
    this.needs.deliveries.enqueue({ sessionId: session.id, origin: "keeper", text, cardId: null });
  }
}
