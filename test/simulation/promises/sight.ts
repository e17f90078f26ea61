import { collectPages } from "../../../src/overseer/api/paging";
import { tokensIn } from "../facts";
import type { World } from "../world";
import { BrokenPromise } from "./broken";

/** What the host shows the person now, read through its operations alone. */
export class Sight {
  inbox = [];
  agents = [];
  sessions = [];
  workers = [];
  readonly ledger = [];
  readonly historyOf = new Map<string, { actor: string; action: string; detail: string | null }[]>();
  readonly cardWith = new Map<string, string>();
  readonly memories = new Map<string, { text: string; source: string }[]>();
  readonly chats = new Map<string, string[]>();
  private readonly changed = new Set<string>();
  private starts = 0;

  constructor(private readonly world: World) {}

  askerOf(card): string | undefined {
    return this.world.facts.raised.get(tokensIn(card.title)[0])?.asker;
  }

  async look(): Promise<void> {
    const { hosting, facts, isDiskFaulty } = this.world;
    const read = (name: string, input = {}) => hosting.call({ credential: "person" }, name, input, "");
    const readAll = (name: string, input = {}) => collectPages((page) => read(name, { ...input, ...page }));
    const isNew = hosting.starts !== this.starts;
    if (isNew) hosting.served.changes.listen((topics) => topics.forEach((topic) => void this.changed.add(topic)));
    this.starts = hosting.starts;
    // As a window does, it reads again what the host says has changed. After a fault of the disk it trusts nothing.
    const changed = [...this.changed];
    const isStale = (topics: RegExp) => isNew || isDiskFaulty || changed.some((topic) => topics.test(topic));
    this.changed.clear();
    this.inbox = await readAll("inbox.list");
    if (isStale(/ledger/)) await this.readLedger(read, isNew);
    if (isStale(/sessions/)) this.sessions = await readAll("sessions.list");
    if (isStale(/workers|worktrees/)) this.workers = await readAll("workers.list");
    if (isStale(/agents|sessions|settings|spend/)) this.agents = (await read("agents.list")).items;
    for (const agent of facts.switches.keys()) {
      if (isStale(/memory_items/)) this.memories.set(agent, (await read("memory.read", { agent })).items);
      if (!isStale(/messages/)) continue;
      const messages = await readAll("agents.messages", { agent });
      this.chats.set(
        agent,
        messages.flatMap(({ sender, text }) => (sender === "person" ? tokensIn(text) : [])),
      );
    }
  }

  /** A row that was shown was acknowledged. A new host must still have them all, and any host the newest. */
  private async readLedger(read, isWhole: boolean): Promise<void> {
    const from = isWhole ? 0 : (this.ledger.at(-1)?.seq ?? 0);
    const rows = [];
    for (
      let after: number | null | undefined, limit = isWhole ? 500 : 8;
      after !== null && !(rows.at(-1)?.seq <= from);
      limit *= 2
    ) {
      const page = await read("ledger.list", { after, limit: Math.min(limit, 500) });
      rows.push(...page.items);
      after = page.next;
    }
    const bySeq = new Map(rows.map((row) => [row.seq, row]));
    for (const { seq, action, summary } of isWhole ? this.ledger : this.ledger.slice(-1)) {
      if (bySeq.get(seq)?.action !== action || bySeq.get(seq).summary !== summary)
        throw new BrokenPromise(2, `the ledger has lost its row ${seq}: ${action}, ${summary}`);
    }
    const known = this.ledger.at(-1)?.seq ?? 0;
    for (const row of rows.filter(({ seq }) => seq > known).reverse()) {
      this.ledger.push(row);
      this.world.note(`  ledger: ${row.actor} ${row.action} ${row.cardId ?? ""} ${row.summary} (${row.reason})`);
      if (row.cardId) this.historyOf.set(row.cardId, [...(this.historyOf.get(row.cardId) ?? []), row]);
      const [token] = row.action === "card.raised" ? tokensIn(row.summary) : [];
      if (token && !this.cardWith.has(token)) this.cardWith.set(token, row.cardId);
    }
  }
}
