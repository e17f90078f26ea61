import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { collectPages } from "../overseer/api/paging";
import { typedPath } from "../overseer/settings/typed-value";
import { withFreeText } from "./free-text";
import { history, type ListingOptions, rowsWanted, show } from "./listing";
import { print, printJson, printTable } from "./output";

interface WorktreeOptions {
  copy?: string[];
  setUp?: string;
  json?: boolean;
}

export function addWorkerCommands(program: Command, client: HostClient): void {
  history(program.command("workers [name]"))
    .description("list the workers that agents have started, or one agent's, oldest first")
    .option("--cancel <worker>", "stop one, by its id or name; its folder and branch stay")
    .action(async (agent: string | undefined, options: ListingOptions & { cancel?: string }) => {
      if (options.cancel !== undefined) await client.call("workers.cancel", { worker: options.cancel });
      const fetchPage = (page: { after?: number }) => client.call("workers.list", { agent, ...page });
      show((await collectPages(fetchPage, rowsWanted(options))).reverse(), options, "There are no workers.", (all) =>
        printTable(
          all.map(({ id, name, state, branch, folder, status, audit, result }) => [
            ...[id, name, state, branch ?? folder],
            status ?? (state === "done" && audit ? audit.summary : result),
          ]),
        ),
      );
    });

  withFreeText(
    program.command("tell <worker> <text...>").description("tell a worker something, or have one that ended carry on"),
    async (worker, words) => {
      await client.call("workers.send", { worker, text: words.join(" ") });
      print(`Sent to ${worker}.`);
    },
  );

  program
    .command("worktree-settings [folder]")
    .description("read or set how workers' worktrees of a project are made usable (default: the one here)")
    .option(
      "--copy <pattern>",
      "ignored files to copy, such as .env; repeat it, and it replaces the earlier ones",
      (pattern: string, earlier: string[] = []) => [...earlier, ...pattern.split(",").filter((each) => each.trim())],
    )
    .option("--set-up <command>", 'a command to run first, such as "npm ci"; an empty one removes it')
    .option("--json", "print JSON")
    .action(async (typed: string | undefined, { json, ...change }: WorktreeOptions) => {
      const { project, settings } = await client.call("worktrees.configure", {
        folder: typedPath(typed ?? "."),
        ...change,
      });
      if (json) return printJson({ project, ...settings });
      print(project);
      printTable(Object.entries(settings).map(([name, value]) => [name, JSON.stringify(value)]));
    });
}
