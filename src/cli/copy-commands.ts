import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { oneLine } from "../overseer/base/text";
import { type ListingOptions, listing, show } from "./listing";
import { print, printTable } from "./output";

export function addCopyCommands(program: Command, client: HostClient): void {
  program
    .command("copy <name> [job...]")
    .description("start a one-off, read-only copy of an agent, or a standing peer of an overseer")
    .option("--peer", "make a standing peer")
    .option("--backend <backend>", "run it on another backend")
    .option("--model <model>", "run it on another model")
    .action(async (agent: string, words: string[], options: { peer?: true; backend?: string; model?: string }) => {
      const { peer, ...runsOn } = options;
      const [kind, job] = [peer ? "standing-peer" : "one-off", words.join(" ") || undefined] as const;
      const { name, backend, model } = await client.call("copies.create", { agent, kind, job, ...runsOn });
      print(`${name} is starting on ${backend}, with ${model ?? "its default model"}.`);
    });

  listing(program.command("copies <name>"))
    .description("list an agent's latest copies and its standing peers")
    .action(async (agent: string, options: ListingOptions) => {
      const { items, peers } = await client.call("copies.list", { agent });
      const all = [
        ...peers.map(({ switchedOn, ...peer }) => ({
          ...{ ...peer, kind: "standing-peer", state: switchedOn ? "on" : "off" },
          ...{ job: null, result: null },
        })),
        ...items.map((copy) => ({ ...copy, kind: "one-off" })),
      ];
      show(all, options, "It has no copies.", () =>
        printTable(
          all.map(({ name, kind, state, job, result }) => [name, kind, state, oneLine(result ?? job ?? "", 80)]),
        ),
      );
    });
}
