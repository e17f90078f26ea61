import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { HOUR_MS, MINUTE_MS } from "../overseer/base/clock";
import { localTime } from "../overseer/base/times";
import { type ListingOptions, listing, show } from "./listing";
import { indented, print } from "./output";

export function addAttentionCommands(program: Command, client: HostClient): void {
  program
    .command("do-not-disturb <until...>")
    .description('hold back notifications and pages: "45m", "17:00", "tomorrow 9am", or "off"')
    .action(async (words: string[]) => {
      const typed = words.join(" ");
      const { until } = await client.call("inbox.doNotDisturb", { until: /^off$/i.test(typed) ? null : typed });
      print(until === null ? "Notifications are back on." : `Nothing will disturb you until ${localTime(until)}.`);
    });

  program
    .command("test-paging")
    .description("show a system notification and run your paging command now")
    .action(async () => {
      const { notification, paging } = await client.call("pager.test", {}, { answerLimitMs: MINUTE_MS });
      const told = (outcome: typeof paging) => (outcome ? (outcome.fault ?? "sent") : "off");
      print(`System notification: ${told(notification)}\nPaging command: ${told(paging)}`);
      const last = paging ?? notification;
      if (!last || last.fault) process.exitCode = 1;
    });

  listing(program.command("diagnose"))
    .description("check backends, sign-in, hooks and git, and say how to fix each; exit 1 on a problem")
    .action(async (options: ListingOptions) => {
      // Each check has a time limit of its own.
      const { items } = await client.call("setup.diagnose", {}, { answerLimitMs: HOUR_MS });
      show(items, options, "", () => {
        for (const { status, area, name, found, fix } of items)
          print(`${status.padEnd(8)}${area}: ${name}\n${indented(indented([found, fix].join("\n").trim()))}`);
      });
      if (items.some(({ status }) => status === "problem")) process.exitCode = 1;
    });
}
