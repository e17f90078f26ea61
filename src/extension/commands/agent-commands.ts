import * as vscode from "vscode";
import * as z from "zod/mini";
import { OverseerError } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { lookOf, roleOf } from "../looks";
import { tell } from "../messages";
import { confirm, pick } from "../prompts";
import { AGENT_FITS } from "../views/contexts";
import type { AgentView } from "../views/fleet";
import { reviewFirstStart } from "./first-start";
import type { Commands } from "./register";
import { runInTerminal } from "./run-in-terminal";
import { adviseOnUnattended } from "./unattended";

const aboutAgent = z.optional(z.object({ agent: z.optional(z.string()), isReviewed: z.optional(z.boolean()) }));

/** The agent that the command was given, or else the one that the person picks from those that it fits. */
export async function chosenAgent(
  host: HostAccess,
  argument: unknown,
  fits: (agent: AgentView) => boolean = () => true,
): Promise<string | undefined> {
  const given = aboutAgent.parse(argument)?.agent;
  if (given) return given;
  const { items: all } = await host.call("agents.list", {});
  const items = all
    .filter(fits)
    .map((agent) => ({ label: agent.name, description: `${lookOf(agent).label} · ${roleOf(agent)}` }));
  if (items.length === 0) throw new OverseerError("refused", "There is no agent that this applies to.");
  return (all.length === 1 ? items[0] : await pick(items, { title: "Which agent?" }))?.label;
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
    await installWithProgress(home, backendName);
    await start(agent, isReviewed);
  }

  return {
    async "overseer.startAgent"(argument) {
      if (!vscode.workspace.isTrusted) {
        const manage = () => vscode.commands.executeCommand("workbench.trust.manage");
        return tell("warning", "Overseer starts no agent from a workspace that you have not trusted.", {
          "Manage Trust": manage,
        });
      }
      const agent = await chosenAgent(host, argument, AGENT_FITS.anyStartable);
      if (!agent) return;
      const { missing } = await host.call("agents.check", { agent });
      const isReviewed = aboutAgent.parse(argument)?.isReviewed ?? false;
      if (!missing) return start(agent, isReviewed);
      const { message, backend, pinnedPackage, installCommand } = missing;
      tell("warning", message, {
        ...(pinnedPackage && { "Install and Start": () => installAndStart(agent, backend, isReviewed) }),
        ...(installCommand && {
          "Run in Terminal": () => runInTerminal(installCommand),
          "Copy Command": () => vscode.env.clipboard.writeText(installCommand),
        }),
      });
    },

    async "overseer.stopAgent"(argument) {
      const agent = await chosenAgent(host, argument, AGENT_FITS.anyOn);
      if (agent) await host.call("agents.stop", { agent });
    },

    async "overseer.deleteAgent"(argument) {
      const chosen = await chosenAgent(host, argument, AGENT_FITS.anyDeletable);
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
