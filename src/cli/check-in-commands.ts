import { type Command, InvalidArgumentError, Option } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf, OutputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { localTime } from "../overseer/base/times";
import { type ListingOptions, listing } from "./listing";
import { print, printJson, printTable } from "./output";

const MINUTES_IN: Record<string, number> = { m: 1, h: 60, d: 24 * 60 };

interface Options extends ListingOptions {
  add?: InputOf<"checkIns.add">["kind"];
  every?: number;
  remove?: string;
}

function minutesOf(typed: string): number {
  const [, count, unit = "m"] =
    /^(\d+(?:\.\d+)?) *(m|mins?|minutes?|h|hrs?|hours?|d|days?)?$/i.exec(typed.trim()) ?? [];
  if (!count) throw new InvalidArgumentError("Write minutes, hours or days, such as 45, 1.5h or 2d.");
  return Number((Number(count) * (MINUTES_IN[unit.charAt(0).toLowerCase()] ?? 1)).toFixed(6));
}

function printSchedule({ items, cost, interrupts, warnings }: OutputOf<"checkIns.list">): void {
  const next = (at: number | null) => (at === null ? "not scheduled" : `next ${localTime(at)}`);
  printTable(items.map(({ id, kind, cadence, nextAt, setBy }) => [id, kind, cadence, next(nextAt), setBy]));
  print(`${cost} It has used ${interrupts.usedToday} of its ${interrupts.perDay} notifications today.`);
  for (const warning of warnings) print(warning);
}

export function addCheckInCommands(program: Command, client: HostClient): void {
  async function change(agent: string, { add: kind, every: everyMinutes, remove }: Options) {
    if (remove !== undefined) return client.call("checkIns.remove", { agent, checkIn: remove });
    if (kind && everyMinutes !== undefined) return client.call("checkIns.add", { agent, kind, everyMinutes });
    if (!kind && everyMinutes === undefined) return client.call("checkIns.list", { agent });
    throw new OverseerError("invalid", "Give --add and --every together, as in --add review --every 2h.");
  }

  listing(program.command("check-ins [name]"))
    .description("show when an overseer wakes up (default: global), or add or remove an extra check-in")
    .addOption(new Option("--add <kind>", "add an extra one").choices(["heartbeat", "review"]))
    .option("--every <time>", "how often it comes, such as 45m or 2h", minutesOf)
    .addOption(new Option("--remove <id>", "remove an extra one").conflicts(["add", "every"]))
    .action(async (agent: string | undefined, options: Options) => {
      const schedule = await change(agent ?? "global", options);
      if (options.json) printJson(schedule.items);
      else printSchedule(schedule);
    });

  program
    .command("wake <name>")
    .description("wake a standing agent now, or have an overseer check in")
    .action(async (agent: string) => {
      const { name, kind } = await client.call("agents.get", { agent });
      await client.call(kind === "agent" ? "wakes.now" : "checkIns.now", { agent });
      print(`${name} is ${kind === "agent" ? "waking" : "checking in"}.`);
    });
}
