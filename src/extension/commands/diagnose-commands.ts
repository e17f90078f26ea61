import * as vscode from "vscode";
import type { OutputOf } from "../../overseer/api/operations";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { explainHostTrouble } from "../notifications";
import { confirm, pick, pickName } from "../prompts";
import type { Commands } from "./register";
import { runInTerminal } from "./run-in-terminal";

type Check = OutputOf<"setup.diagnose">["items"][number];

const { executeCommand } = vscode.commands;
const ICONS: Record<Check["status"], string> = {
  problem: "error",
  warning: "warning",
  ok: "pass",
  note: "circle-large-outline",
};
const HEADINGS: Record<Check["status"], string> = {
  problem: "To fix",
  warning: "Limited",
  ok: "Working",
  note: "Not in use",
};
const AREAS: Record<Check["area"], string> = {
  backends: "Backend",
  "sign-in": "Sign-in",
  hooks: "Hooks",
  git: "Program",
  notifications: "Notifications",
};

const nameOf = ({ area, name }: Check) => `${AREAS[area]}: ${name}`;
const lineOf = (check: Check) => `[${check.status}] ${nameOf(check)}. ${check.found} ${check.fix ?? ""}`.trim();

export function diagnoseCommands(host: HostAccess & { home: string }): Commands {
  async function install(backend: string): Promise<void> {
    // Rarely needed, so activation does not run it.
    await (await import("./adapter-install")).installWithProgress(host.home, backend);
    await executeCommand("overseer.diagnose");
  }

  async function chooseBackend(): Promise<void> {
    const { backends } = await host.call("settings.get", {});
    const value = await pickName(backends, { title: "The backend of every agent that has none of its own" });
    if (!value) return;
    await host.call("settings.set", { key: "backend", value });
    await executeCommand("overseer.diagnose");
  }

  function fixesFor({ action, area, status }: Check): Record<string, () => unknown> {
    const isBackends = status === "problem" && (area === "backends" || area === "sign-in");
    return {
      ...(action?.type === "install-backend" && { "Install It": () => install(action.backend) }),
      ...(action?.type === "run" && { "Run in Terminal": () => runInTerminal(action.command) }),
      ...(action?.type === "sign-in" && {
        "Sign In": () => vscode.window.createTerminal("Sign in", action.program, action.args).show(),
      }),
      ...(action?.type === "add-hooks" && {
        "Add Hooks…": () => executeCommand("overseer.installHooks", { add: action.cli }),
      }),
      ...(action?.type === "watch-terminals" && { "Watch Terminals": () => executeCommand("overseer.watchTerminals") }),
      ...(action?.type === "set-up-paging" && { "Set Up Paging…": () => executeCommand("overseer.setUpPaging") }),
      ...(isBackends && { "Use Another Backend…": chooseBackend }),
    };
  }

  return {
    async "overseer.diagnose"() {
      if (host.status.state !== "connected" && host.status.state !== "connecting") return explainHostTrouble(host);
      const { items } = await host.call("setup.diagnose", {});
      const rows: (vscode.QuickPickItem & { check?: Check })[] = Object.entries(HEADINGS).flatMap(([status, label]) => [
        { label, kind: vscode.QuickPickItemKind.Separator },
        ...items
          .filter((check) => check.status === status)
          .map((check) => ({
            label: nameOf(check),
            description: check.found,
            ...(check.fix && status !== "note" && { detail: check.fix }),
            iconPath: new vscode.ThemeIcon(ICONS[check.status]),
            check,
          })),
      ]);
      const copy = { label: "Copy the report", iconPath: new vscode.ThemeIcon("copy"), check: undefined };
      const problems = items.filter(({ status }) => status === "problem").length;
      const title = `Diagnose Set-up: ${problems === 0 ? "no problems" : `${problems} to fix`}`;
      for (;;) {
        const chosen = await pick([...rows, copy], {
          title,
          placeHolder: "Pick one for its fix",
          matchOnDescription: true,
        });
        if (!chosen) return;
        if (!chosen.check) {
          await vscode.env.clipboard.writeText(items.map(lineOf).join("\n"));
          return tell("info", "Copied the report.");
        }
        const { check } = chosen;
        const fixes = fixesFor(check);
        const detail = [check.found, check.fix].filter(Boolean).join("\n\n");
        const fix = await confirm("info", nameOf(check), detail, ...Object.keys(fixes));
        if (fix) return fixes[fix]?.();
      }
    },
  };
}
