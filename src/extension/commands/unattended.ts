import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";

/** Says what would stop this agent's work once the person has gone, and offers the remedies. */
export async function adviseOnUnattended(host: HostAccess, { id, name }: { id: string; name: string }): Promise<void> {
  const { needsDaemon, blocked } = await host.call("agents.unattended", { agent: id });
  if (!needsDaemon && !blocked) return;
  const { executeCommand } = vscode.commands;
  const lines = [`Leaving ${name} to work alone?`, needsDaemon && "It stops when your last window closes.", blocked];
  tell("info", lines.filter(Boolean).join(" "), {
    ...(needsDaemon && { "Run in the Background": () => executeCommand("overseer.installDaemon") }),
    ...(blocked && { "Open Its Settings": () => executeCommand("overseer.openHub", { agent: name, tab: "Settings" }) }),
  });
}
