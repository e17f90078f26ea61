import { type Command, Option } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf, OutputOf } from "../overseer/api/operations";
import { localTime } from "../overseer/base/times";
import { type ListingOptions, listing, show } from "./listing";
import { print } from "./output";

function printRound({ createdAt, lens, status, reason, findings }: OutputOf<"reviews.list">["items"][number]): void {
  print([localTime(createdAt), lens, status, reason].filter(Boolean).join("  "));
  for (const { title, task } of findings)
    print(`  ${task ? `${task.id}  ${task.isOverdue ? "overdue" : task.status}  ` : ""}${title}`);
}

export function addReviewCommands(program: Command, client: HostClient): void {
  program
    .command("review [name]")
    .description("have a lead or an overseer reviewed now (default: global)")
    .action(async (agent: string | undefined) => {
      const { lens } = await client.call("reviews.start", { agent: agent ?? "global" });
      print(`Asked for a review through the lens ${lens}. "overseer reviews" shows how it goes.`);
    });

  listing(program.command("reviews [name]"))
    .description("list the review rounds of a lead or an overseer, and their findings (default: global)")
    .action(async (agent: string | undefined, options: ListingOptions) => {
      const { items } = await client.call("reviews.list", { agent: agent ?? "global" });
      show(items, options, "It has had no review.", (all) => all.forEach(printRound));
    });

  program
    .command("finding <id>")
    .description("accept a review's finding with --sticks-by and --proof, or drop it with --reason")
    .addOption(
      new Option("--sticks-by <what>", "what makes the fix stick").choices(["move", "check", "playbook", "card"]),
    )
    .option("--proof <text>", "what was done")
    .option("--reason <text>", "why it is dropped")
    .action(async (id: string, options: Omit<InputOf<"reviews.settle">, "id">) => {
      const { status } = await client.call("reviews.settle", { id, ...options });
      print(status === "done" ? "Accepted." : "Dropped.");
    });
}
