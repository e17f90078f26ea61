import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Command, Option } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { localTime } from "../overseer/base/times";
import { taskText } from "../overseer/crews/report";
import { history, type ListingOptions, listing, rowsWanted, show } from "./listing";
import { print, printJson, printTable } from "./output";

const LOOK_EVERY_MS = 100;

const listOf = (typed: string) => typed.split(",").flatMap((each) => each.trim() || []);

export function addCrewCommands(program: Command, client: HostClient): void {
  listing(program.command("crews"))
    .description("list the crews")
    .action(async (options: ListingOptions) => {
      const { items } = await client.call("crews.list", {});
      show(items, options, 'There is no crew. Start one with "overseer crew start GOAL".', (all) =>
        printTable(all.map(({ name, stage, target, goal }) => [name, stage, target, goal])),
      );
    });

  const group = program.command("crew").description("turn a goal into verified work, and merge it");
  const verb = (usage: string, description: string) => group.command(usage).description(description);
  const inCrew = (usage: string, description: string) =>
    verb(usage, description).option("--crew <name>", "needed when there are several");

  verb("start <goal...>", "start a crew, whose lead then proposes a plan")
    .option("--folder <folder>", "its repository", ".")
    .option("--branch <branch>", "what to merge into (default: the one checked out)")
    .option("--name <name>", "what to call it")
    .option("--backend <backend>", "what its lead runs on")
    .option("--model <model>", "its lead's model")
    .addOption(new Option("--permissions <policy>", "what it may do unasked").choices(["ask", "worktree", "all"]))
    .option("--overseer <name>", "whose ceiling it shares")
    .action(async (words: string[], { folder, ...options }: Omit<InputOf<"crews.start">, "goal">) => {
      const crew = await client.call("crews.start", { ...options, goal: words.join(" "), folder: resolve(folder) });
      print(`Started ${crew.name}, for ${crew.target}. Its plan will come to "overseer inbox".`);
    });

  verb("show [crew]", "show where a mission stands, or its verification report")
    .option("--json", "print one JSON object")
    .action(async (name: string | undefined, { json }: ListingOptions) => {
      const crew = await client.call("crews.get", { crew: name });
      if (json) return printJson(crew);
      const { report, cards, integration, stage } = crew;
      print([report, ...cards.map(({ id, title }) => `Waits for you as ${id}: ${title}`)].join("\n\n"));
      if (integration && stage === "ready")
        print(`\nTo read it: git diff ${integration.base.slice(0, 10)} ${integration.commit.slice(0, 10)}`);
    });

  verb("merge [crew]", "merge a crew's verified work into your branch").action(async (name?: string) => {
    const { id } = await client.call("crews.merge", { crew: name });
    for (;;) {
      const { stage, trouble, target } = await client.call("crews.get", { crew: id });
      if (stage === "merged") return print(`Merged into ${target}. Nothing was pushed.`);
      if (stage !== "merging") throw new OverseerError("refused", trouble ?? `It is ${stage}.`);
      await delay(LOOK_EVERY_MS);
    }
  });

  verb("cancel [crew]", "end a mission without merging").action(async (crew?: string) => {
    await client.call("crews.cancel", { crew });
    print("Cancelled. Its branches stay.");
  });

  verb("new-lead [crew]", "have a new lead take over, with the whole memory")
    .option("--backend <backend>", "what it runs on")
    .option("--model <model>", "its model")
    .action(async (crew: string | undefined, options: InputOf<"crews.newLead">) =>
      print(`A new lead takes over ${(await client.call("crews.newLead", { ...options, crew })).name}.`),
    );

  verb("set [crew]", "change a mission's budget or members")
    .option("--budget <dollars>", "for the whole mission")
    .option("--tokens <tokens>", "for the whole mission")
    .option("--members <agents>", "standing agents, with commas between", listOf)
    .action(async (crew: string | undefined, options: InputOf<"crews.set">) => {
      if (Object.keys(options).length === 0)
        throw new OverseerError("invalid", "Give --budget, --tokens or --members.");
      await client.call("crews.set", { ...options, crew });
    });

  inCrew("retry [domain] [advice...]", "have a domain worked on again, or with none, try the integration again")
    .option("--afresh", "with a new worker")
    .action(async (domain: string | undefined, words: string[], { crew, afresh }: { crew?: string; afresh?: true }) => {
      const text = words.join(" ") || undefined;
      await client.call("crews.rework", { crew, domain, text, action: afresh ? "restart" : "retry" });
    });

  listing(inCrew("task [title...]", "list a crew's tasks, add one, or change one"))
    .option("--id <task>", "the task to change")
    .option("--owner <agent>", "the lead or a member")
    .option("--due <time>", "such as 2h or 17:00")
    .option("--depends-on <tasks>", "ids, with commas between", listOf)
    .addOption(new Option("--status <status>", "its new status").choices(["open", "done", "dropped"]))
    .option("--proof <text>", "needed for done")
    .option("--reason <text>", "needed for dropped")
    .action(async (words: string[], { json, crew, ...change }: ListingOptions & InputOf<"crews.task">) => {
      if (words.length === 0 && Object.keys(change).length === 0) {
        const { tasks } = await client.call("crews.get", { crew });
        return show(tasks, { json }, "It has no tasks.", (all) => print(all.map(taskText).join("\n")));
      }
      const task = await client.call("crews.task", { ...change, crew, title: words.join(" ") || undefined });
      return json ? printJson(task) : print(taskText(task));
    });

  history(inCrew("log [text...]", "read a crew's log, or write in it"))
    .addOption(
      new Option("--kind <kind>", "a rule or a decision enters its memory").choices(["note", "rule", "decision"]),
    )
    .action(async (words: string[], { crew, kind, ...options }: ListingOptions & Partial<InputOf<"crews.log">>) => {
      if (words.length > 0 || kind) return void (await client.call("crews.log", { crew, kind, text: words.join(" ") }));
      const { items } = await client.call("crews.readLog", { crew, limit: Math.min(rowsWanted(options) ?? 500, 500) });
      show(items.reverse(), options, "It is empty.", (all) =>
        printTable(all.map(({ at, author, kind, text }) => [localTime(at), author, kind, text])),
      );
    });
}
