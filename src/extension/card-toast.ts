import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";
import type { Log } from "../overseer/base/log";
import type { Card } from "../overseer/inbox/card";
import { blocksAgent } from "../overseer/inbox/urgency";
import { afterBadge, follow, serially } from "./follow";
import type { HostAccess } from "./host-access";
import { asText } from "./inert";
import { sourceAndTitle } from "./views/top-cards";

const SHOWN_SECONDS = 20;
const WATCHED_CARDS = 500;

/**
 * The one notification of new cards, which goes when they are settled, or after a few seconds. An extension cannot close
 * a message, so this is a progress notification, whose button takes a string as its label. Its bar counts the seconds.
 */
export class CardToast implements vscode.Disposable {
  private cards: Card[] = [];
  private shown: { close(): void; redraw(): void } | undefined;
  private readonly recheck: () => void;
  private readonly following: vscode.Disposable;

  constructor(
    host: HostAccess,
    private readonly isUnwanted: () => boolean,
    log: Log,
  ) {
    this.recheck = serially(async () => {
      const asked = this.cards.slice(0, WATCHED_CARDS).map(({ id }) => id);
      if (asked.length === 0) return;
      const open = (await host.call("inbox.find", { cards: asked })).items.map(({ id }) => id);
      this.cards = this.cards.filter(({ id }) => open.includes(id) || !asked.includes(id));
      this.shown?.redraw();
    }, log);
    this.following = follow(host, ["cards"], () => afterBadge().then(this.recheck), log);
  }

  /** The newest that blocks an agent is named, and those that were showing are counted. */
  add(fresh: Card[]): void {
    const all = [...fresh, ...this.cards.filter(({ id }) => !fresh.some((each) => each.id === id))];
    this.shown?.close();
    this.cards = [...all.filter(blocksAgent), ...all.filter((card) => !blocksAgent(card))];
    this.open();
    this.recheck();
  }

  dispose(): void {
    this.following.dispose();
    this.shown?.close();
  }

  private open(): void {
    const [label, command] = this.cards.some(({ answerable }) => answerable)
      ? ["Answer…", "overseer.answerCard"]
      : ["Open Inbox", "overseer.openInbox"];
    const options = { location: vscode.ProgressLocation.Notification, cancellable: label as unknown as boolean };
    void vscode.window.withProgress(
      options,
      (progress, pressed) =>
        new Promise<void>((resolve) => {
          let seconds = 0;
          const ticking = setInterval(() => {
            if (++seconds >= SHOWN_SECONDS || this.isUnwanted()) close();
            else progress.report({ increment: 100 / SHOWN_SECONDS, message: this.text() });
          }, SECOND_MS);
          const pressing = pressed.onCancellationRequested(() => {
            void vscode.commands.executeCommand(command, { card: this.cards[0]?.id });
            close();
          });
          const close = () => {
            clearInterval(ticking);
            pressing.dispose();
            [this.cards, this.shown] = [[], undefined];
            resolve();
          };
          const redraw = () =>
            this.cards.length > 0 ? progress.report({ message: this.text(), increment: 0 }) : close();
          this.shown = { close, redraw };
          redraw();
        }),
    );
  }

  private text(): string {
    const [first, ...others] = this.cards;
    return asText(`${first ? sourceAndTitle(first) : ""}${others.length > 0 ? ` (and ${others.length} more)` : ""}`);
  }
}
