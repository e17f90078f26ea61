import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf, OutputOf } from "../overseer/api/operations";
import { localTime } from "../overseer/base/times";
import { itemLine, wordsLine } from "../overseer/memory/lines";
import { type ListingOptions, listing, show } from "./listing";
import { print, printError, printJson, printTable } from "./output";

type Which = Pick<InputOf<"memory.read">, "agent" | "project">;
type Change = Omit<InputOf<"memory.write">, "agent" | "project">;
const ACTIONS = ["retire", "pin", "unpin", "verify"] as const;

/** An agent's memory, or else that of a folder's project. A calling agent always gets its own. */
const chosen = ({ agent, project }: Which): Which =>
  agent ? { agent, project: project && resolve(project) } : { project: resolve(project ?? ".") };

const choosing = (command: Command) =>
  command
    .option("--agent <name>", "that agent's memory")
    .option("--project <folder>", "that project's (default: this one)");

function printMemory({ items, words, health }: OutputOf<"memory.read">): void {
  print(`The memory of ${health.name}${health.isOn ? "" : ", which is switched off"}:`);
  const lines = [...items.map((item) => itemLine(item, Date.now())), ...words.map(wordsLine)];
  print(lines.join("\n") || "It is empty.");
  for (const trouble of health.troubles) printError(trouble);
}

export function addMemoryCommands(program: Command, client: HostClient): void {
  const memory = listing(program.command("memory [name]"))
    .description("show an agent's memory, or else this project's; or act on one item")
    .option("--project <folder>", "that project's")
    .addOption(new Option("--history <id>", "list an item's changes").conflicts([...ACTIONS]));
  for (const action of ACTIONS)
    memory.addOption(
      new Option(`--${action} <id>`, `${action} an item`).conflicts(ACTIONS.filter((each) => each !== action)),
    );
  memory.action(async (agent: string | undefined, options: ListingOptions & Record<string, string | undefined>) => {
    const which = chosen({ agent, project: options.project });
    const action = ACTIONS.find((each) => options[each] !== undefined);
    if (action) {
      const item = await client.call("memory.write", { ...which, id: options[action], action });
      print(action === "retire" ? `Retired ${item.id}.` : itemLine(item, Date.now()));
    } else if (options.history !== undefined) {
      const { items } = await client.call("memory.history", { id: options.history });
      show(items.reverse(), options, "There is no such item.", (all) =>
        printTable(all.map((row) => [localTime(row.at), row.actor, row.change, row.text, row.reason])),
      );
    } else {
      const read = await client.call("memory.read", which);
      if (options.json) printJson(read.items);
      else printMemory(read);
    }
  });

  choosing(program.command("remember <text...>"))
    .description("save a rule, or another kind of item, and print its id")
    .addOption(new Option("--kind <kind>", "what it is").choices(["rule", "decision", "lesson", "fact", "standing"]))
    .addOption(new Option("--about <subject>", "what a fact is about").choices(["person", "project", "reference"]))
    .option("--can-change", "mark it as possibly stale once it is old")
    .option("--quote <words>", "for an agent: the person's exact words")
    .option("--ends-at <time>", "when it ends, such as 3d or 2030-01-31T17:00")
    .option("--ends-on <event>", "the event that ends it")
    .option("--id <id>", "reword this item instead")
    .action(async (words: string[], { agent, project, ...change }: Which & Change) => {
      const item = await client.call("memory.write", {
        ...chosen({ agent, project }),
        ...change,
        text: words.join(" "),
      });
      print(item.id);
      if (change.quote && item.source !== "person")
        printError("The quote is not among the person's words that Overseer has, so it is saved as your report.");
    });

  listing(choosing(program.command("recall [words...]")))
    .description("search a memory, best first")
    .action(async (words: string[], options: Which & ListingOptions) => {
      const { found, more } = await client.call("memory.search", { ...chosen(options), query: words.join(" ") });
      show(found, options, "Nothing was found.", (all) => print(all.map((line) => `- ${line}`).join("\n")));
      if (more > 0 && !options.json) print(`And ${more} more. "overseer memory" shows everything.`);
    });
}
