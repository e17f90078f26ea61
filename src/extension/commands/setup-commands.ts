import { dirname } from "node:path";
import * as vscode from "vscode";
import { readCredential } from "../../overseer/api/connection";
import { readEndpoint } from "../../overseer/api/endpoint";
import { endProcess } from "../../overseer/base/process-tree";
import { launcherPath } from "../../overseer/install/launcher";
import { thisMachine } from "../../overseer/install/machine";
import { installCommand } from "../../overseer/install/path-command";
import { installService } from "../../overseer/install/service";
import { removeTraces } from "../../overseer/install/traces";
import type { HostLink } from "../host-link";
import type { HostThread } from "../host-thread";
import { tell } from "../messages";
import { explainHostTrouble } from "../notifications";
import { showingProgress, withProgress } from "../progress";
import { confirm, pick } from "../prompts";
import type { TerminalEnvironment } from "../terminal-environment";
import type { Commands } from "./register";

const WALKTHROUGH = "overseer.overseer#start";

export function setupCommands(
  link: HostLink,
  thread: HostThread,
  terminals: TerminalEnvironment,
  channel: vscode.OutputChannel,
): Commands {
  const { home } = link;
  const host = showingProgress(link);
  const target = () => ({ home, ...thisMachine() });

  /** Cancelling fails the command that is running. Those that undo the work still run. */
  const cancellable = (cancelled: AbortSignal) => ({ home, ...thisMachine(cancelled) });

  return {
    async "overseer.getStarted"() {
      const { executeCommand } = vscode.commands;
      // The editor loads walkthroughs when first asked about one, and until then opens its own in place of ours.
      await executeCommand("welcome.markStepIncomplete", `${WALKTHROUGH}#none`).then(undefined, () => {});
      await executeCommand("workbench.action.openWalkthrough", WALKTHROUGH, false);
    },

    async "overseer.stopDaemon"() {
      const detail = "A window takes over, and agents then run only while one is open.";
      if (await confirm("warning", "Stop the daemon?", detail, "Stop")) await host.call("host.stop", {});
    },

    "overseer.showLog": () => channel.show(),
    "overseer.explainHost": () => explainHostTrouble(link),
    "overseer.watchTerminals": () => terminals.choose(true),

    async "overseer.endHost"() {
      const endpoint = readEndpoint(home);
      if (link.status.state !== "not-responding" || !endpoint) return tell("info", "There is no frozen host to end.");
      if (endpoint.pid === process.pid) return thread.kill();
      const cost =
        endpoint.kind === "daemon"
          ? "It is the daemon."
          : "It also runs another window's extensions, which will restart.";
      const detail = `${cost} Nothing that Overseer saved is lost, and another host takes over.`;
      const isSure = await confirm("warning", `End process ${endpoint.pid}?`, detail, "End Process");
      if (isSure && !(await endProcess(endpoint)))
        tell("warning", `Process ${endpoint.pid} had ended already, or would not end.`);
    },

    async "overseer.copyMcpConfiguration"() {
      const { url } = await host.call("host.status", {});
      const choice = await pick(
        [
          {
            label: "Command",
            description: "recommended",
            detail: "Follows the host wherever it goes.",
            server: { command: launcherPath(home), args: ["mcp"] },
          },
          {
            label: "HTTP",
            detail: "Holds a credential with an agent's rights. Keep it out of repositories.",
            server: {
              type: "http",
              url: `${url}/mcp`,
              headers: { Authorization: `Bearer ${readCredential(home, "agent")}` },
            },
          },
        ],
        { title: "How will the MCP client reach Overseer?" },
      );
      if (!choice) return;
      await vscode.env.clipboard.writeText(JSON.stringify({ mcpServers: { overseer: choice.server } }, null, 2));
      tell("info", "Copied. Paste it into the client's MCP settings.");
    },

    "overseer.installCommand"() {
      const { path, onPath } = installCommand(target());
      tell("info", `Installed ${path}.${onPath ? "" : ` Add ${dirname(path)} to your PATH.`}`);
    },

    async "overseer.installDaemon"() {
      const { name } = await withProgress("Installing the daemon", (cancelled) =>
        installService(cancellable(cancelled)),
      );
      tell("info", `Installed ${name}. Your agents now keep running when no window is open.`);
    },

    async "overseer.removeTraces"() {
      const detail = `This removes the overseer command, the login service and the hooks in your CLIs' settings, if you installed them, and stops adding hooks to new terminals. Your data stays in ${home}.`;
      if (!(await confirm("warning", "Remove Overseer's traces?", detail, "Remove"))) return;
      await terminals.choose(false);
      const { removed, kept } = await withProgress("Removing Overseer's traces", (cancelled) =>
        removeTraces(cancellable(cancelled)),
      );
      for (const path of removed) channel.appendLine(`Removed ${path}`);
      if (kept.length > 0) tell("warning", kept.map(({ path, reason }) => `Kept ${path}: ${reason}`).join(" "));
      if (kept.length === 0)
        tell("info", "Overseer has left nothing outside its home. Open terminals keep its hooks until they close.");
    },
  };
}
