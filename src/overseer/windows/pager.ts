import { type Clock, SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { captured } from "../base/fields";
import type { Log } from "../base/log";
import { throughShell } from "../base/process-tree";
import type { DueAt } from "../base/reconcile";
import { runBriefly } from "../base/run-briefly";
import { oneLine } from "../base/text";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { IS_VISIBLE } from "../inbox/visibility";
import { KEEPER } from "../ledger/ledger";
import type { Settings } from "../settings/settings";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { isUndisturbed } from "./do-not-disturb";
import { type Notice, notifierName, systemNotification } from "./system-notification";
import type { Windows } from "./windows";

export const pagerColumns = [
  "ALTER TABLE cards ADD COLUMN paged_at INTEGER",
  "CREATE INDEX cards_to_page ON cards (status, kind, paged_at) WHERE announced_at IS NULL",
];

// No window has the focus for a moment while one reloads, or the person moves between two.
export const AWAY_AFTER_MS = 3 * SECOND_MS;
// Cards that come in a burst share the next page.
export const PAGE_GAP_MS = 15 * SECOND_MS;
const FAILED = "paging-failed";
const UNHEARD = `${IS_VISIBLE} AND kind IN ('question', 'approval') AND announced_at IS NULL AND paged_at IS NULL
  AND bound_for IS NULL ORDER BY +seq`;

interface Needs {
  home: string;
  env: NodeJS.ProcessEnv;
  store: Store;
  clock: Clock;
  log: Log;
  cards: Cards;
  settings: Settings;
  windows: Windows;
}

/** Reaches a person who is in no window, once for each card that blocks an agent. The host does it, so a daemon can too. */
export class Pager {
  private awaySince: number | undefined;
  private pagedAt = Number.NEGATIVE_INFINITY;
  private readonly stopping = new AbortController();
  private sending: Promise<unknown> = Promise.resolve();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { store, clock, cards, windows, log } = this.needs;
    const now = clock.now();
    const isAway = !windows.reports().some(({ focused }) => focused);
    // A clock that was set back must not hold a page up.
    this.awaySince = isAway ? Math.min(now, this.awaySince ?? now) : undefined;
    this.pagedAt = Math.min(now, this.pagedAt);
    if (this.awaySince === undefined || isUndisturbed(this.needs)) return undefined;
    const dueAt = Math.max(this.awaySince + AWAY_AFTER_MS, this.pagedAt + PAGE_GAP_MS);
    if (dueAt > now) return cards.count(UNHEARD, [now]) > 0 ? dueAt : undefined;
    const [first, ...others] = cards.where(UNHEARD, [now]);
    if (!first) return undefined;
    store.transaction(() => {
      for (const { id } of [first, ...others]) updateRow(store, "cards", id, { pagedAt: now });
    });
    this.pagedAt = now;
    const sent = store.durable().then(() => this.announce(first, others.length));
    this.sending = Promise.all([this.sending, sent.catch((error: unknown) => log("warn", messageOf(error)))]);
    return undefined;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sending;
  }

  /** Resolves to why it failed, or to null. */
  async notify(notice: Notice, stop: AbortSignal): Promise<string | null> {
    const { home: cwd, env } = this.needs;
    const command = await systemNotification(notice, process.platform, env);
    if (!command) return `${notifierName(process.platform, env)} was not found on the machine that runs Overseer.`;
    return faultOf(await runBriefly({ ...command, cwd, env }, stop));
  }

  /** The command is the person's own. The text reaches it only in variables and on its input. */
  async page(line: string, { title, body }: Notice, card: string, stop: AbortSignal): Promise<string | null> {
    const env = { ...this.needs.env, OVERSEER_TITLE: title, OVERSEER_BODY: body, OVERSEER_CARD: card };
    const input = `${title}: ${body}\n`;
    return faultOf(await runBriefly({ ...throughShell(line, env), cwd: this.needs.home, input }, stop));
  }

  private async announce(first: Card, others: number): Promise<void> {
    const { cards, settings, windows, log } = this.needs;
    const { systemNotifications, pagingCommand } = settings.read();
    const { signal } = this.stopping;
    const body = `${oneLine(first.title, 200)}${others > 0 ? ` (and ${others} more)` : ""}`;
    const notice = { title: `Overseer: ${oneLine(first.source, 60)} needs you`, body };
    const isSilenced = !systemNotifications || windows.reports().some((report) => report.silenced);
    const [unshown, unpaged] = await Promise.all([
      isSilenced ? null : this.notify(notice, signal),
      pagingCommand === null ? null : this.page(pagingCommand, notice, first.id, signal),
    ]);
    if (signal.aborted) return;
    if (unshown) log("info", `No system notification was shown. ${unshown}`);
    const alert = { kind: "alert", topic: FAILED, key: "latest", source: KEEPER, isForPerson: true } as const;
    if (unpaged) cards.raise({ ...alert, title: "Your paging command failed", body: unpaged });
    else cards.withdraw(cards.findOpen(FAILED, "latest"), "It has not failed again.");
  }
}

async function faultOf({ fault, output }: Awaited<ReturnType<typeof runBriefly>>): Promise<string | null> {
  return fault ? captured(`${fault} ${output}`.trim()) : null;
}
