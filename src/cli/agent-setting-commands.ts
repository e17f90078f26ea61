import type { Command } from "commander";
import type { z } from "zod";
import { agentSettings } from "../overseer/agents/settings";
import type { HostClient } from "../overseer/api/client";
import type { OutputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { parseSettingValue, typedPath } from "../overseer/settings/typed-value";
import { print } from "./output";

const SETTINGS: Record<string, z.ZodType> = agentSettings.shape;
export const SETTINGS_HELP = `\nSettings:\n${Object.entries(SETTINGS)
  .map(([key, { description }]) => `  ${key.padEnd(20)}${description}`)
  .join("\n")}`;

const OVERSEERS_ONLY = ["heartbeatMinutes", "skipQuietCheckIns", "interruptBudget", "replies"];

function printSettings({ name, kind, inForce }: OutputOf<"agents.set">): void {
  const applies = ([key]: [string, unknown]) => kind === "overseer" || !OVERSEERS_ONLY.includes(key);
  for (const [key, value] of Object.entries({ name, ...inForce }).filter(applies))
    print(`${key}=${typeof value === "object" && value ? JSON.stringify(value) : (value ?? "")}`);
}

/** An empty value puts the default back. The host says which keys exist. */
export function parsePairs(pairs: string[]): Record<string, unknown> {
  const entries = pairs.map((pair) => {
    const [, typedKey, typed = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!typedKey || typedKey === "agent") {
      const advice = "Write key=value, such as backend=claude, and put a name or a value that has spaces in quotes";
      throw new OverseerError("invalid", `"${pair}" is not a setting. ${advice}.`);
    }
    const key = Object.keys(SETTINGS).find((each) => each.toLowerCase() === typedKey.trim().toLowerCase()) ?? typedKey;
    const text = typed.trim();
    const schema = Object.hasOwn(SETTINGS, key) ? SETTINGS[key] : undefined;
    if (!text) return [key, null];
    if (key === "project" || key === "workspace") return [key, typedPath(text)];
    return [key, schema ? parseSettingValue(key, text, schema) : text];
  });
  return Object.fromEntries(entries);
}

export function addAgentSettingCommands(program: Command, client: HostClient): void {
  program
    .command("delete <name>")
    .description("stop an agent and remove it; its sessions fall back, and its folder stays")
    .action(async (agent: string) => {
      await client.call("agents.delete", { agent });
      print(`${agent} is deleted.`);
    });

  program
    .command("set <name> <key=value...>")
    .description("change an agent's name or settings; an empty value puts the default back")
    .addHelpText("after", SETTINGS_HELP)
    .action(async (agent: string, pairs: string[]) => {
      printSettings(await client.call("agents.set", { ...parsePairs(pairs), agent }));
    });

  program
    .command("settings <name>")
    .description("show the settings in force for an agent")
    .option("--json", "print them as JSON")
    .action(async (agent: string, { json }: { json?: boolean }) => {
      const found = await client.call("agents.get", { agent });
      if (json) print(JSON.stringify(found.inForce));
      else printSettings(found);
    });
}
