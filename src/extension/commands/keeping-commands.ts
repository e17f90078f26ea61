import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { AGENT_FITS } from "../views/contexts";
import { chosenAgent } from "./agent-commands";
import type { Commands } from "./register";

export function keepingCommands(host: HostAccess): Commands {
  const calling =
    (name: "agents.archive" | "agents.reopen" | "agents.resume", fits: keyof typeof AGENT_FITS) =>
    async (argument: unknown) => {
      const agent = await chosenAgent(host, argument, AGENT_FITS[fits]);
      if (agent) await host.call(name, { agent });
    };
  return {
    "overseer.archiveAgent": calling("agents.archive", "anyArchivable"),
    "overseer.reopenAgent": calling("agents.reopen", "anyArchived"),
    "overseer.resumeAgent": calling("agents.resume", "anyTripped"),

    "overseer.retryAgent": (argument) => vscode.commands.executeCommand("overseer.startAgent", argument),
    "overseer.openFleetSettings": () => vscode.commands.executeCommand("overseer.openHub", { tab: "Settings" }),

    async "overseer.wakeAgent"(argument) {
      const agent = await chosenAgent(host, argument);
      if (!agent) return;
      const { kind } = await host.call("agents.get", { agent });
      await host.call(kind === "agent" ? "wakes.now" : "checkIns.now", { agent });
    },

    async "overseer.changeBudgets"(argument) {
      const agent = await chosenAgent(host, argument);
      if (agent) await vscode.commands.executeCommand("overseer.openHub", { agent, tab: "Settings/Budgets" });
    },

    async "overseer.openNotes"(argument) {
      const agent = await chosenAgent(host, argument);
      if (!agent) return;
      const { path } = await host.call("agents.notesFile", { agent });
      await vscode.window.showTextDocument(vscode.Uri.file(path));
    },
  };
}
