import { basename } from "node:path";
import * as vscode from "vscode";
import * as z from "zod/mini";
import { SECOND_MS } from "../../overseer/base/clock";
import { messageOf } from "../../overseer/base/errors";
import { oneLine } from "../../overseer/base/text";
import type { Card } from "../../overseer/inbox/card";
import type { HostAccess } from "../host-access";
import { withoutIcons } from "../inert";
import { CARD_LOOKS } from "../looks";
import { tell } from "../messages";
import { ask, pick } from "../prompts";
import { pickAnswer } from "./pick-answer";
import { pickUntil } from "./pick-until";
import type { Commands } from "./register";
import { whileOpen } from "./while-open";

const aboutCard = z.object({ card: z.string() });
const { executeCommand } = vscode.commands;

const mention = (text: string) => vscode.window.setStatusBarMessage(withoutIcons(oneLine(text, 80)), 5 * SECOND_MS);

/** `quiet` is the host without progress, for what is only watched. */
export function cardCommands(host: HostAccess, quiet: HostAccess): Commands {
  async function dismiss(card: string): Promise<true> {
    const { cards } = await host.call("inbox.dismissSoon", { cards: [card] });
    tell("info", "Dismissed the card.", { Undo: () => host.call("inbox.restore", { cards }) });
    return true;
  }

  async function snooze(card: string): Promise<boolean> {
    const until = await pickUntil("Snooze", "It comes back then. An agent that waits for it keeps waiting.");
    if (until) await host.call("inbox.snooze", { cards: [card], until });
    return until !== undefined;
  }

  /** Resolves to whether the person settled it here. */
  async function answer(card: Card): Promise<boolean> {
    const decision = await whileOpen(quiet, card.id, async (settled) => {
      const picked = await pickAnswer(card, settled);
      if (settled.isCancellationRequested) mention("That card was settled elsewhere.");
      return picked;
    });
    if (decision === "open") await executeCommand("overseer.openInbox", { card: card.id });
    if (!decision || decision === "open") return false;
    if (decision === "dismiss") return dismiss(card.id);
    if (decision === "snooze") return snooze(card.id);
    try {
      const { waiting } = await host.call("inbox.answer", { card: card.id, ...decision });
      mention(`Answered ${card.source}. ${waiting ?? ""}`);
      await executeCommand("setContext", "overseer.hasAnswered", true);
      return true;
    } catch (error) {
      const typed = [decision, ...(decision.parts ?? [])].flatMap(({ words }) => words ?? []).join("\n");
      if (!typed) throw error;
      tell("error", messageOf(error), { "Copy My Answer": () => vscode.env.clipboard.writeText(typed) });
      return false;
    }
  }

  async function pickCard(cards: Card[]): Promise<Card | undefined> {
    const items = cards.map((card) => ({
      label: card.title,
      detail: [card.source, card.project && basename(card.project), card.reason].filter(Boolean).join(" · "),
      iconPath: new vscode.ThemeIcon(CARD_LOOKS[card.kind].icon),
      card,
    }));
    return (await pick(items, { title: "Answer which card?", matchOnDetail: true }))?.card;
  }

  return {
    "overseer.dismissCard": (argument) => dismiss(aboutCard.parse(argument).card),
    "overseer.snoozeCard": (argument) => snooze(aboutCard.parse(argument).card),

    async "overseer.answerCard"(argument) {
      const given = aboutCard.safeParse(argument).data?.card;
      if (given) {
        const [card] = (await host.call("inbox.find", { cards: [given] })).items;
        return card ? answer(card) : tell("info", "That card is no longer in the inbox.");
      }
      // It goes on to the next while any that blocks an agent is left.
      for (let isFirst = true; ; isFirst = false) {
        const { items, blocking } = await host.call("inbox.list", {});
        if (isFirst && items.length === 0) return tell("info", "Nothing needs you.");
        if (!isFirst && blocking === 0) return;
        const card = isFirst && items.length === 1 ? items[0] : await pickCard(items);
        if (!card || !(await answer(card))) return;
      }
    },

    async "overseer.addReminder"() {
      const title = (
        await ask({ title: "Add a Reminder", prompt: "It stays in the inbox until you dismiss it." })
      )?.trim();
      if (title) await host.call("inbox.alert", { title, isReminder: true });
    },

    async "overseer.practise"() {
      const card = await host.call("inbox.practise", {});
      await executeCommand("overseer.inbox.focus");
      // The walkthrough's step is done wherever the person settles it.
      const done = whileOpen(quiet, card.id, (settled) => new Promise((end) => settled.onCancellationRequested(end)));
      void done.then(() => executeCommand("setContext", "overseer.hasAnswered", true));
      await answer(card);
    },
  };
}
