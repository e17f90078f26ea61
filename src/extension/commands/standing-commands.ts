import { join } from "node:path";
import * as vscode from "vscode";
import * as z from "zod/mini";
import { installSupervisingSkill, isInUse, SKILL_TAKERS } from "../../overseer/agents/skills/install";
import { thisMachine } from "../../overseer/install/machine";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { pickMany } from "../prompts";
import { AGENT_FITS } from "../views/contexts";
import { chosenAgent } from "./agent-commands";
import { newAgent } from "./new-agent";
import type { Commands } from "./register";

const aboutFile = z.object({ path: z.string(), line: z.optional(z.int()) });

function openFile(path: string, line?: number) {
  const selection = line && line > 0 ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  return vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), { selection });
}

export function standingCommands(host: HostAccess): Commands {
  return {
    "overseer.newAgent": () => newAgent(host),
    "overseer.openFile": (argument) => {
      const { path, line } = aboutFile.parse(argument);
      return openFile(path, line);
    },

    async "overseer.openAgentFile"(argument) {
      const agent = await chosenAgent(host, argument, AGENT_FITS.anyStanding);
      if (!agent) return;
      if ((await host.call("agents.get", { agent })).kind === "overseer")
        return tell("info", `${agent} is an overseer, which has notes in place of an AGENT.md.`);
      await openFile(join((await host.call("agents.folder", { agent })).path, "AGENT.md"));
    },

    async "overseer.installSkill"() {
      const target = { home: (await host.call("host.status", {})).home, ...thisMachine() };
      const chosen = await pickMany(
        SKILL_TAKERS.map((cli) => ({ label: cli, picked: isInUse(cli, target) })),
        { title: "Which agent CLIs should learn to supervise with contracts and audits?" },
      );
      const paths = (chosen ?? []).map(({ label }) => installSupervisingSkill(label, target));
      if (paths.length > 0) tell("info", `Installed ${paths.join(", ")}.`);
    },
  };
}
