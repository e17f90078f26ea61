import { resolve } from "node:path";
import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { print, printJson, printTable } from "./output";

interface Options {
  verifyCmd?: string[];
  allow?: string[];
  automatic?: boolean;
  forbidApiBreakage?: boolean;
  reset?: boolean;
  json?: boolean;
}

const NOTHING_SET = { verify: [], allow: [], automatic: false, forbidApiBreakage: false };
const gathered = (value: string, earlier: string[] = []) => [...earlier, value];

export function addAuditSettingCommands(program: Command, client: HostClient): void {
  program
    .command("audit-settings [folder]")
    .description("read or set how the editor and agents audit a project (default: the one here)")
    .option("--verify-cmd <command>", "a command that must pass; repeat it, and it replaces the earlier ones", gathered)
    .option("--allow <rule>", "a rule to waive; repeat it, and it replaces the earlier ones", gathered)
    .option("--automatic", "after each turn, run the commands and send a rejection straight back")
    .option("--no-automatic", "take that consent back")
    .option("--forbid-api-breakage", "reject removed or changed exports")
    .option("--reset", "forget everything else that was set")
    .option("--json", "print JSON")
    .action(async (typed: string | undefined, { json, reset, verifyCmd, ...others }: Options) => {
      const folder = resolve(typed ?? ".");
      const change = { ...(reset && NOTHING_SET), ...(verifyCmd && { verify: verifyCmd }), ...others };
      if (Object.keys(change).length > 0) await client.call("audits.configure", { folder, ...change });
      const { project, settings, suggested } = await client.call("audits.settings", { folder });
      if (json) return printJson({ project, ...settings, suggested });
      print(project);
      printTable(Object.entries({ ...settings, suggested }).map(([name, value]) => [name, JSON.stringify(value)]));
    });
}
