import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";
import type { HostAccess } from "./host-access";
import { withoutIcons, withoutLinks } from "./inert";
import type { CardView } from "./views/fleet";
import { sourceAndTitle } from "./views/top-cards";
import { whileOpen } from "./while-open";

const SHOWN_SECONDS = 20;
const WATCHED_CARDS = 100;

/**
 * Announces cards until they are settled, or for a few seconds. An extension cannot close a message, so this is a
 * progress notification, whose one button takes a string as its label. Its bar counts the seconds.
 */
export async function showCardToast(host: HostAccess, first: CardView, all: CardView[], isStale: () => boolean) {
  const isOne = all.length === 1;
  const text = isOne ? sourceAndTitle(first) : `${all.length} new cards need you.`;
  const [label, command] =
    isOne && first.answerable ? ["Answer…", "overseer.answerCard"] : ["Open Inbox", "overseer.openInbox"];
  const options = {
    location: vscode.ProgressLocation.Notification,
    // The editor moves a hidden one to the status bar, which draws icons.
    title: withoutIcons(withoutLinks(text)),
    cancellable: label as unknown as boolean,
  };
  const watched = all.slice(0, WATCHED_CARDS).map(({ id }) => id);
  await whileOpen(host, watched, (settled) =>
    vscode.window.withProgress(options, async (progress, pressed) => {
      pressed.onCancellationRequested(() => vscode.commands.executeCommand(command, { card: first.id }));
      progress.report({ increment: 0 });
      let ticking: NodeJS.Timeout | undefined;
      await new Promise<unknown>((close) => {
        let seconds = 0;
        ticking = setInterval(() => {
          if (++seconds >= SHOWN_SECONDS || isStale()) close(undefined);
          else progress.report({ increment: 100 / SHOWN_SECONDS });
        }, SECOND_MS);
        for (const token of [settled, pressed]) token.onCancellationRequested(close);
      });
      clearInterval(ticking);
    }),
  );
}
