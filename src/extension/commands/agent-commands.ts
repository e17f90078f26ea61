import * as vscode from "vscode";
import * as z from "zod/mini";
import { messageOf } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { confirm, pickName } from "../prompts";
import { reviewFirstStart } from "./first-start";
import type { Commands } from "./register";
import { adviseOnUnattended } from "./unattended";

const aboutAgent = z.optional(z.object({ agent: z.optional(z.string()), isReviewed: z.optional(z.boolean()) }));

/** The agent that the command was given, or else the one that the person picks. */
export async function chosenAgent(host: HostAccess, argument: unknown): Promise<string | undefined> {
  const given = aboutAgent.parse(argument)?.agent;
  if (given) return given;
  const names = (await host.call("agents.list", {})).items.map((agent) => agent.name);
  return names.length === 1 ? names[0] : pickName(names, { title: "Which agent?" });
}

export function agentCommands(host: HostAccess): Commands {
  async function start(agent: string, isReviewed: boolean): Promise<void> {
    if (!isReviewed && !(await reviewFirstStart(host, agent))) return;
    const { switchedOn: wasOn } = await host.call("agents.get", { agent });
    const started = await host.call("agents.start", { agent });
    if (started.kind === "agent" && !wasOn) await adviseOnUnattended(host, started);
  }

  async function installAndStart(agent: string, backendName: string, isReviewed: boolean): Promise<void> {
    // Rarely needed, so activation does not run it.
    const { installWithProgress } = await import("./adapter-install");
    const { home } = await host.call("host.status", {});
    if (await installWithProgress(home, backendName)) await start(agent, isReviewed);
  }

  return {
    async "overseer.startAgent"(argument) {
      if (!vscode.workspace.isTrusted) {
        const manage = () => vscode.commands.executeCommand("workbench.trust.manage");
        return tell("warning", "Overseer starts no agent from a workspace that you have not trusted.", {
          "Manage Trust": manage,
        });
      }
      const agent = await chosenAgent(host, argument);
      if (!agent) return;
      const { missing } = await host.call("agents.check", { agent });
      const isReviewed = aboutAgent.parse(argument)?.isReviewed ?? false;
      if (!missing) return start(agent, isReviewed);
      const { message, backend, pinnedPackage, installCommand } = missing;
      const install = () =>
        installAndStart(agent, backend, isReviewed).catch((error: unknown) => tell("error", messageOf(error)));
      tell("warning", message, {
        ...(pinnedPackage && { "Install and Start": install }),
        ...(installCommand && installActions(installCommand)),
      });
    },

    async "overseer.stopAgent"(argument) {
      const agent = await chosenAgent(host, argument);
      if (agent) await host.call("agents.stop", { agent });
    },

    async "overseer.deleteAgent"(argument) {
      const chosen = await chosenAgent(host, argument);
      if (!chosen) return;
      const { id, name, scope } = await host.call("agents.get", { agent: chosen });
      if (scope === "global") return tell("info", "The global overseer cannot be deleted. Switch it off.");
      const detail =
        "It stops, and its settings go. Any session that it watches goes back to another overseer, or to you.";
      if (await confirm("warning", `Delete ${name}?`, detail, "Delete"))
        await host.call("agents.delete", { agent: id });
    },

    "overseer.pause": () => host.call("settings.set", { key: "paused", value: true }),
    "overseer.resume": () => host.call("settings.set", { key: "paused", value: false }),
  };
}

function installActions(command: string) {
  return {
    "Run in Terminal"() {
      const terminal = vscode.window.createTerminal("Install for Overseer");
      terminal.show();
      terminal.sendText(command);
    },
    "Copy Command": () => vscode.env.clipboard.writeText(command),
  };
}
