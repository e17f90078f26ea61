import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { fleetSettings } from "../overseer/settings/settings";
import { parseSettingValue } from "../overseer/settings/typed-value";
import { reviewFirstStart } from "./first-start";
import { print, printJson, printTable } from "./output";

type Setting = InputOf<"settings.set">;

export function addFleetCommands(program: Command, client: HostClient): void {
  program
    .command("config [key] [value]")
    .description("read or set a fleet setting; structured values are JSON")
    .option("--json", "print JSON")
    .action(async (key: string | undefined, typed: string | undefined, { json }: { json?: boolean }) => {
      const settings = new Map<string, unknown>(Object.entries((await client.call("settings.get", {})).settings));
      if (key === undefined) {
        if (json) printJson([...settings].map(([name, value]) => ({ key: name, value })));
        else printTable([...settings].map(([name, value]) => [name, JSON.stringify(value)]));
        return;
      }
      if (!settings.has(key)) {
        throw new OverseerError(
          "invalid",
          `key: there is no setting "${key}". The settings are: ${[...settings.keys()].join(", ")}.`,
        );
      }
      const current = settings.get(key);
      if (typed === undefined) return typeof current === "string" && !json ? print(current) : printJson(current);
      const value = parseSettingValue(key, typed, fleetSettings.shape[key as Setting["key"]]);
      // This is the first switch-on of each overseer that it starts.
      if (key === "overseerPerProject" && value === true && !current)
        await reviewFirstStart(client, { hasModel: true }, { yes: true });
      await client.call("settings.set", { key: key as Setting["key"], value });
    });

  program
    .command("pause")
    .description("stop all managed work and all replies until you resume")
    .action(async () => {
      await client.call("settings.set", { key: "paused", value: true });
      print('Everything is paused. Questions come straight to you. "overseer resume" carries on.');
    });

  program
    .command("resume [name]")
    .description("carry on after a pause, or let the named overseer carry on after its breaker tripped")
    .action(async (agent: string | undefined) => {
      if (agent !== undefined) {
        const { name, detail } = await client.call("agents.resume", { agent });
        return print(`Resumed ${name}.${detail ? ` ${detail}` : ""}`);
      }
      await client.call("settings.set", { key: "paused", value: false });
      print("Resumed.");
      for (const { name, condition } of (await client.call("agents.list", {})).items)
        if (condition === "tripped") print(`${name}'s breaker is still tripped. Give its name to resume it too.`);
    });
}
