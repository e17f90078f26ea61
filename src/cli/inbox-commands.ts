import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf } from "../overseer/api/operations";
import { collectPages } from "../overseer/api/paging";
import { localTime } from "../overseer/base/times";
import type { ListedCard } from "../overseer/inbox/listing-operations";
import { withFreeText } from "./free-text";
import { history, type ListingOptions, listing, rowsWanted, show } from "./listing";
import { indented, print, printTable } from "./output";
import { explainIfKept, listScreened, mentionScreened } from "./screening-commands";

const ANSWER_HELP = `
Examples:
  overseer answer deps 2                 option 2 of its one open question
  overseer answer deps 1,3               several options
  overseer answer deps wait for Friday   your own words
  overseer answer deps 2 1               with several open: question 2, as "messages" numbers it, then option 1
  overseer answer deps 1 - "only tests"  a card of three questions: one answer for each, and - leaves one`;

function printCard(card: ListedCard): void {
  print(`${card.id}  ${card.kind} from ${card.source}${card.count > 1 ? ` (${card.count} times)` : ""}: ${card.title}`);
  const lines = [
    card.body !== card.title && card.body,
    ...card.options.map((option, index) => `${index + 1}. ${option}`),
    ...card.files.map((file) => `File: ${file}`),
    card.merged.length > 0 && `Merged into it: ${card.merged.join("; ")}`,
    `Why you: ${card.why}`,
    card.snoozedUntil && `Snoozed until ${localTime(card.snoozedUntil)}`,
    card.recommendation && `Recommended: ${card.recommendation}`,
    card.offersRule && card.reason && `To answer this way from now on: overseer answer --from-now-on ${card.id} ANSWER`,
  ];
  for (const line of lines) if (line) print(indented(line));
}

export function addInboxCommands(program: Command, client: HostClient): void {
  listing(program.command("inbox"))
    .description("list the cards that wait for you")
    .option("--screened", "list instead the cards that an overseer holds, silenced or merged")
    .option("--snoozed", "list instead the cards that you snoozed")
    .action(async (options: ListingOptions & { screened?: boolean; snoozed?: boolean }) => {
      const { snoozed } = options;
      if (options.screened) return listScreened(client, options);
      const cards = await collectPages<ListedCard, number>((page) => client.call("inbox.list", { ...page, snoozed }));
      show(cards, options, snoozed ? "Nothing is snoozed." : "Nothing needs you.", (all) => all.forEach(printCard));
      if (options.json || snoozed) return;
      await mentionScreened(client);
      const { total } = await client.call("inbox.list", { snoozed: true, limit: 1 });
      if (total > 0) print(`${total} snoozed. "overseer inbox --snoozed" lists them.`);
    });

  program
    .command("alert <title>")
    .description("raise an alert, and print its card's id")
    .option("--body <text>", "more about it")
    .option("--key <key>", "a repeated key folds into the open card")
    .action(async (title: string, { body, key }: { body?: string; key?: string }) => {
      const card = await client.call("inbox.alert", { title, body, key, folder: currentFolder() });
      print(card.id);
      explainIfKept(card);
    });

  const answering = program
    .command("answer <card> <answer...>")
    .description("answer in words or by option numbers; an agent's name stands for its one open question")
    .option("--from-now-on", "before the card: also make the answer a rule")
    .addHelpText("after", ANSWER_HELP);
  withFreeText(answering, async (card, words) => {
    const typed = words.filter((word) => word.trim());
    const { fromNowOn } = answering.opts<{ fromNowOn?: boolean }>();
    const { card: answered, waiting } = await client.call("inbox.answer", { card, typed, fromNowOn });
    print(`Answered ${answered.id}${fromNowOn ? ", and made it a rule" : ""}.${waiting ? ` ${waiting}` : ""}`);
  });

  program
    .command("dismiss <card>")
    .description("close a card without answering it")
    .action(async (card: string) => {
      await client.call("inbox.dismiss", { card });
      print(`Dismissed ${card}.`);
    });

  program
    .command("snooze <card> <until...>")
    .description("keep a card out of the inbox until a time, such as 45m or tomorrow 9am")
    .action(async (card: string, typed: string[]) => {
      const { until } = await client.call("inbox.snooze", { cards: [card], until: typed.join(" ") });
      print(`Snoozed ${card} until ${localTime(until)}.`);
    });

  program
    .command("unsnooze <card>")
    .description("bring a snoozed card back now")
    .action(async (card: string) => {
      await client.call("inbox.restore", { cards: [card] });
      print(`${card} is in the inbox.`);
    });

  history(program.command("ledger"))
    .description("list who did what and why, oldest first")
    .option("--search <words>", "only rows with all these words")
    .option("--kind <kind>", "only rows of one kind, such as kept-back, answers or audits")
    .option("--agent <name>", "only an agent's, its workers' and those of the sessions that it watches")
    .action(async (options: ListingOptions & Pick<InputOf<"ledger.list">, "search" | "kind" | "agent">) => {
      const { search, kind, agent } = options;
      const rows = await collectPages(
        (page: { after?: number }) => client.call("ledger.list", { ...page, search, kind, agent }),
        rowsWanted(options),
      );
      show(rows.reverse(), options, search || kind || agent ? "Nothing matches." : "Nothing has happened yet.", (all) =>
        printTable(
          all.map((row) => [
            localTime(row.at),
            row.actor,
            row.action,
            row.summary,
            [row.detail, row.reason].filter(Boolean).join(" | "),
          ]),
        ),
      );
    });
}

/** A script may raise its alert from a folder that it has just removed. */
function currentFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}
