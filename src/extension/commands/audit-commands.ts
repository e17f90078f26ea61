import { basename } from "node:path";
import * as vscode from "vscode";
import { DAY_MS } from "../../overseer/base/clock";
import type { AuditProblems } from "../audit-problems";
import type { HostLink } from "../host-link";
import { tell } from "../messages";
import { pickRepository } from "../pick-repository";
import { ask, pickMany } from "../prompts";
import type { Commands } from "./register";

interface Choice extends vscode.QuickPickItem {
  setting?: "verify" | "another" | "automatic" | "forbidApiBreakage" | "allow";
}

const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

export function auditCommands(link: HostLink, problems: AuditProblems): Commands {
  function runWithProgress(folder: string) {
    const options = { location: vscode.ProgressLocation.Notification, title: "Auditing changes", cancellable: true };
    return vscode.window.withProgress(options, async (_progress, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      // Each command has a time limit of its own.
      return link.call("audits.run", { folder }, { answerLimitMs: DAY_MS, signal: cancel.signal }).catch((error) => {
        if (!cancel.signal.aborted) throw error;
      });
    });
  }

  async function setUp(folder: string): Promise<void> {
    if (!vscode.workspace.isTrusted)
      return tell("info", "Trust this workspace first: an audit's commands run its code.");
    const { project, settings, suggested, rules } = await link.call("audits.settings", { folder });
    const choices: Choice[] = [
      heading("Verify commands"),
      ...[...new Set([...settings.verify, ...suggested])].map((label): Choice => {
        const picked = settings.verify.includes(label);
        return { label, picked, setting: "verify", description: picked ? "" : "suggested by the manifests" };
      }),
      { label: "Another command…", setting: "another" },
      heading("After each turn"),
      {
        label: "Run the commands, and send rejections straight back",
        detail: "They run the code that the agent has just written, without asking. Up to 3 rounds.",
        picked: settings.automatic,
        setting: "automatic",
      },
      heading("Rules"),
      { label: "Forbid API breakage", picked: settings.forbidApiBreakage, setting: "forbidApiBreakage" },
      ...rules.map(
        (rule): Choice => ({
          label: "Waive",
          description: rule,
          picked: settings.allow.includes(rule),
          setting: "allow",
        }),
      ),
    ];
    const title = `Audits of ${basename(project)}`;
    const picked = await pickMany(choices, { title, matchOnDescription: true });
    if (!picked) return;
    const chosen = (setting: Choice["setting"]) => picked.filter((choice) => choice.setting === setting);
    const prompt = "A shell command that must pass. It runs at the repository's root.";
    const another = chosen("another").length > 0 ? await ask({ title, prompt }) : undefined;
    await link.call("audits.configure", {
      folder,
      verify: [...chosen("verify").map(({ label }) => label), ...(another?.trim() ? [another] : [])],
      automatic: chosen("automatic").length > 0,
      forbidApiBreakage: chosen("forbidApiBreakage").length > 0,
      allow: chosen("allow").flatMap(({ description }) => description ?? []),
    });
  }

  return {
    async "overseer.auditChanges"(argument) {
      const folder = await pickRepository(argument);
      const result = folder && (await runWithProgress(folder));
      if (!folder || !result) return;
      const { verdict, summary, report } = result;
      problems.show(verdict);
      const isRejected = verdict.status === "rejected";
      if (isRejected) await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
      tell(isRejected ? "warning" : "info", [`${basename(verdict.root)}:`, summary, ...verdict.notes].join(" "), {
        "Show Report": async () =>
          vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: report })),
        ...(verdict.verify.length === 0 && {
          "Set Up Commands": () =>
            vscode.commands.executeCommand("overseer.setUpAudits", { rootUri: vscode.Uri.file(folder) }),
        }),
      });
    },

    async "overseer.setUpAudits"(argument) {
      const folder = await pickRepository(argument);
      if (folder) await setUp(folder);
    },
  };
}
