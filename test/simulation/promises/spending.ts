import type { Facts } from "../facts";
import type { World } from "../world";
import { BrokenPromise } from "./broken";
import type { Sight } from "./sight";

const add = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);

/** Promise 3 for spending: no turn starts that the person's switches, budgets or a tripped breaker forbid. */
export class SpendingCheck {
  private readonly dayOf: (at: number) => string;
  /** The turns that the host has certainly saved, by payer and local day. */
  private readonly saved = new Map<string, number>();
  /** Those too that it may have saved. */
  private readonly ended = new Map<string, number>();
  private agents: Sight["agents"];
  private readonly tripped = new Set<string>();
  private readonly unended: Facts["turns"] = [];
  private before = { starts: 0, mayRun: new Set<string>(), budgets: new Map<string, number>() };

  constructor(private readonly world: World) {
    this.dayOf = new Intl.DateTimeFormat("en-CA", { timeZone: world.zone }).format;
  }

  /** A turn is judged by the most generous terms in force since the last look. */
  check(sight: Sight, started: Facts["turns"]): void {
    const { facts, hosting, isDiskFaulty } = this.world;
    const mayRun = new Set([...facts.switches].flatMap(([name, { values }]) => (values.includes(true) ? name : [])));
    if (!facts.paused.values.includes(false)) mayRun.clear();
    const budgets = new Map([...facts.turnBudgets].map(([name, { values }]) => [name, Math.max(...values)]));
    for (const name of facts.resumed) this.tripped.delete(name);
    facts.resumed.clear();
    for (const { payer, isOwn, at } of started) {
      const budget = Math.max(budgets.get(payer), this.before.budgets.get(payer) ?? 0);
      const broken = (why: string) => new BrokenPromise(3, `${payer} took a turn, though ${why}`);
      if (!mayRun.has(payer) && !this.before.mayRun.has(payer)) throw broken("the person had stopped it");
      if (isOwn && this.tripped.has(payer)) throw broken("its breaker had tripped, and the person had not resumed it");
      if ((this.saved.get(`${payer} ${this.dayOf(at)}`) ?? 0) >= budget)
        throw broken(`it had used its ${budget} turns`);
    }
    const isCertain = hosting.starts === this.before.starts && !isDiskFaulty;
    for (const turn of [...this.unended.splice(0), ...started]) {
      const key = turn.endedAt && `${turn.payer} ${this.dayOf(turn.endedAt)}`;
      if (!key) this.unended.push(turn);
      else for (const counts of isCertain ? [this.ended, this.saved] : [this.ended]) add(counts, key);
    }
    if (sight.agents !== this.agents) this.checkPausesAreDue(sight);
    for (const { topic, kind, source } of sight.inbox) {
      if (topic !== "spend" || kind !== "approval" || this.tripped.has(source)) continue;
      this.tripped.add(source);
      facts.count("breakers tripped");
    }
    this.before = { starts: hosting.starts, mayRun, budgets };
  }

  /** The other half, which is promise 1's: a budget holds nobody past midnight, whenever the zone has that. */
  private checkPausesAreDue({ agents }: Sight): void {
    const { facts, time } = this.world;
    this.agents = agents;
    for (const { name, inForce } of agents.filter(({ condition }) => condition === "over-budget")) {
      const turns = this.ended.get(`${name} ${this.dayOf(time.now())}`) ?? 0;
      if (turns < inForce.turns)
        throw new BrokenPromise(1, `${name} is paused after ${turns} of ${inForce.turns} turns`);
      facts.count("looks at an agent that is over its budget");
    }
  }
}
