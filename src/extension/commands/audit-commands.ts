import { basename } from "node:path";
import * as vscode from "vscode";
import type { AuditProblems } from "../audit-problems";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { pickRepository } from "../pick-repository";
import { ask, pickMany } from "../prompts";
import type { Commands } from "./register";

interface Choice extends vscode.QuickPickItem {
  setting?: "verify" | "another" | "automatic" | "forbidApiBreakage" | "allow";
}

const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

export function auditCommands(host: HostAccess, problems: AuditProblems): Commands {
  async function setUp(folder: string): Promise<void> {
    if (!vscode.workspace.isTrusted)
      return tell("info", "Trust this workspace first: an audit's commands run its code.");
    const { project, settings, suggested, rules } = await host.call("audits.settings", { folder });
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
    await host.call("audits.configure", {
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
      if (!folder) return;
      const { verdict, summary, report } = await host.call("audits.run", { folder });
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
