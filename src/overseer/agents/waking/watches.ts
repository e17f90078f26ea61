import { z } from "zod";
import type { Clock } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { newId } from "../../base/ids";
import { type DueAt, earliest } from "../../base/reconcile";
import { clipMiddle, fenced } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import { booleanColumn } from "../../store/columns";
import { insertRow, updateRow } from "../../store/rows";
import type { Store } from "../../store/store";

export const shellWatchTables = [
  `CREATE TABLE shell_watches (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, command TEXT NOT NULL, folder TEXT NOT NULL, note TEXT,
    every_ms INTEGER, cooldown_ms INTEGER NOT NULL, is_granted INTEGER NOT NULL DEFAULT 0, card_id TEXT,
    output_digest TEXT, news TEXT, woke_at INTEGER NOT NULL DEFAULT 0)`,
];

export const MOST_WATCHES = 10;
export const NEWS_LENGTH = 6000;

const watchRow = z.object({
  id: z.string(),
  agentId: z.string(),
  command: z.string(),
  folder: z.string(),
  note: z.string().nullable(),
  /** With this it is run that often, and a change is news. Without it, it keeps running, and each line is. */
  everyMs: z.number().nullable(),
  cooldownMs: z.number(),
  /** The person allowed it, so it needs no leave from the policy. */
  isGranted: booleanColumn,
  /** The card that asks for that. */
  cardId: z.string().nullable(),
  outputDigest: z.string().nullable(),
  /** What it printed that the agent has not been given. */
  news: z.string().nullable(),
  wokeAt: z.number(),
});
export type Watch = z.infer<typeof watchRow>;

export const nameOf = ({ id, note }: Watch) => `Your watch ${id}${note ? ` (${JSON.stringify(note)})` : ""}`;

export function newsText(watch: Watch): string {
  const what = watch.everyMs === null ? "printed" : "has changed, and now prints";
  return watch.news === null ? "" : `${nameOf(watch)} ${what}:\n${fenced(watch.news)}`;
}

/** The shell commands that agents have Overseer run for them, with no model. */
export class ShellWatches {
  constructor(private readonly needs: { store: Store; clock: Clock; cards: Cards }) {}

  all(): Watch[] {
    return this.needs.store.all(watchRow, "SELECT * FROM shell_watches ORDER BY rowid");
  }

  of(agentId: string): Watch[] {
    return this.all().filter((watch) => watch.agentId === agentId);
  }

  find(id: string): Watch | undefined {
    return this.all().find((watch) => watch.id === id);
  }

  /** The same command again changes the watch that has it. */
  set(draft: Pick<Watch, "agentId" | "command" | "folder" | "note" | "everyMs" | "cooldownMs">): string {
    const others = this.of(draft.agentId);
    const same = others.find(({ command, folder }) => command === draft.command && folder === draft.folder);
    if (!same && others.length >= MOST_WATCHES)
      throw new OverseerError("refused", `watch: you have ${MOST_WATCHES} watches. Cancel one first.`);
    const id = same?.id ?? newId("watch");
    if (same) this.update(same, draft);
    else insertRow(this.needs.store, "shell_watches", { ...draft, id });
    return id;
  }

  update({ id }: Watch, change: Partial<Watch>): void {
    updateRow(this.needs.store, "shell_watches", id, change);
  }

  addLines(watch: Watch, lines: string): void {
    this.update(watch, { news: clipMiddle(watch.news === null ? lines : `${watch.news}\n${lines}`, NEWS_LENGTH) });
  }

  remove({ id, cardId }: Watch): void {
    const { store, cards } = this.needs;
    cards.withdraw(cards.find(cardId ?? ""), "The watch was cancelled.");
    store.run("DELETE FROM shell_watches WHERE id = ?", [id]);
  }

  /** Passes on the news of each watch whose cooldown is over, and says when the next one's will be. */
  deliverNews(agentId: string, tell: (text: string) => void): DueAt {
    const now = this.needs.clock.now();
    const waiting = this.of(agentId).filter(({ news }) => news !== null);
    return earliest(
      waiting.map((watch) => {
        // A time in the future means that the clock was set back.
        if (watch.wokeAt <= now && watch.wokeAt + watch.cooldownMs > now) return watch.wokeAt + watch.cooldownMs;
        tell(newsText(watch));
        return void this.update(watch, { news: null, wokeAt: now });
      }),
    );
  }
}
