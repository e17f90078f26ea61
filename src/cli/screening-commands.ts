import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { collectPages } from "../overseer/api/paging";
import { DAY_MS } from "../overseer/base/clock";
import { codeOf } from "../overseer/base/errors";
import { localTime } from "../overseer/base/times";
import type { Card } from "../overseer/inbox/card";
import { type ListingOptions, show } from "./listing";
import { indented, print, printError } from "./output";

const MENTIONED = 5;

const fateOf = ({ status }: Card) => (status === "open" ? "held" : status);

function printKept(card: Card): void {
  const times = card.count > 1 ? ` (${card.count} times)` : "";
  print(`${card.id}  ${fateOf(card)} ${card.kind} from ${card.source}${times}: ${card.title}`);
}

export async function listScreened(client: HostClient, options: ListingOptions): Promise<void> {
  const cards = await collectPages<Card, number>((page) => client.call("screening.list", page));
  show(cards, options, "Nothing is being kept from you.", (all) => {
    for (const card of all) {
      printKept(card);
      print(indented(card.heldUntil ? `Until ${localTime(card.heldUntil)} at the latest` : `Why: ${card.reason}`));
    }
  });
}

/** The inbox never looks empty of an alert that was raised today and has yet to be seen. */
export async function mentionScreened(client: HostClient): Promise<void> {
  const listed = await client.call("screening.list", {}).catch((error: unknown) => {
    // An agent may read the inbox and not this, and an older host has no such list.
    if (codeOf(error) === "forbidden" || codeOf(error) === "invalid") return undefined;
    throw error;
  });
  const recent = listed?.items.filter(({ kind, updatedAt }) => kind === "alert" && updatedAt > Date.now() - DAY_MS);
  if (!recent?.length) return;
  print('\nScreened in the last day ("overseer wanted CARD" brings one back):');
  recent.slice(0, MENTIONED).forEach(printKept);
  if (recent.length > MENTIONED) print('There are more in "overseer inbox --screened".');
}

export function explainIfKept(card: Card): void {
  if (card.status === "open" && card.holder === null) return;
  const fate = card.status === "open" ? "the overseer is screening it" : `it repeats a card that was ${card.status}`;
  printError(`${fate}. "overseer wanted ${card.id}" puts it in the inbox now.`);
}

export function addScreeningCommands(program: Command, client: HostClient): void {
  program
    .command("wanted <card>")
    .description("bring back a card that an overseer held, silenced or merged, and correct the overseer")
    .action(async (card: string) => {
      const { restored, noted, told } = await client.call("screening.wanted", { card });
      for (const { says } of [restored, noted, told]) print(says);
    });
}
