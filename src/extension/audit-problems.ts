import { join, sep } from "node:path";
import * as vscode from "vscode";
import type { Finding, Verdict } from "../overseer/audit/verdict";
import type { Log } from "../overseer/base/log";
import { holds, realPath } from "../overseer/verdicts/checkout";
import { follow, serially } from "./follow";
import type { HostAccess } from "./host-access";

const QUIET_MS = 700;

interface Audited {
  root: string;
  findings: Finding[];
  isStale: boolean;
  /** The session whose turn it followed. */
  name?: string;
}

const openFolders = () =>
  (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? [uri.fsPath] : []));

/** Shows findings in the Problems panel, and tells the host when files change under a verdict. */
export class AuditProblems implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("overseer");
  private readonly askedFor = new Map<string, Audited & { trees: (string | null)[] }>();
  private ofSessions: Audited[] = [];
  private readonly changed = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private drawn = "";
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly host: HostAccess,
    log: Log,
  ) {
    const files = vscode.workspace.createFileSystemWatcher("**");
    const refresh = serially(() => this.refresh(), log);
    const noteChange = ({ fsPath }: vscode.Uri) => {
      const audited = [...this.askedFor.values(), ...this.ofSessions];
      if (audited.length === 0 || fsPath.includes(`${sep}.git${sep}`)) return;
      for (const { root } of audited) if (holds(this.asOpened(root), fsPath)) this.changed.add(root);
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        refresh();
      }, QUIET_MS);
    };
    const fetch = async () => {
      const folders = openFolders().map(realPath);
      const { items } = await host.call("audits.list", {});
      this.ofSessions = items.filter(({ root }) =>
        folders.some((folder) => holds(folder, root) || holds(root, folder)),
      );
      this.draw();
    };
    this.listeners = vscode.Disposable.from(
      this.problems,
      files,
      files.onDidChange(noteChange),
      files.onDidCreate(noteChange),
      files.onDidDelete(noteChange),
      follow(host, ["audit_watches", "sessions"], fetch, log),
    );
  }

  show({ root, findings, tree, treeAfterCommands }: Verdict): void {
    this.askedFor.set(root, { root, findings, isStale: false, trees: [tree, treeAfterCommands] });
    this.draw();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private async refresh(): Promise<void> {
    for (const root of [...this.changed]) {
      this.changed.delete(root);
      const tree = (await this.host.call("audits.refresh", { folder: root })).items[0]?.tree;
      const audited = this.askedFor.get(root);
      if (audited) audited.isStale = !tree || !audited.trees.includes(tree);
    }
    this.draw();
  }

  /** The host names a checkout by its real path, and the editor by the link through which it was opened. */
  private asOpened(root: string): string {
    return openFolders().find((folder) => realPath(folder) === root) ?? root;
  }

  private draw(): void {
    const all = [...this.askedFor.values(), ...this.ofSessions];
    const byFile = new Map<string, Map<string, vscode.Diagnostic>>();
    for (const audited of all) {
      // Once a checkout has been audited as it is now, what was found in it earlier is of no use.
      if (audited.isStale && all.some(({ root, isStale }) => root === audited.root && !isStale)) continue;
      for (const finding of audited.findings) {
        const path = join(this.asOpened(audited.root), finding.file ?? "");
        const found = byFile.get(path) ?? new Map();
        byFile.set(path, found.set(`${finding.rule} ${finding.line} ${finding.issue}`, diagnosticOf(finding, audited)));
      }
    }
    const drawn = JSON.stringify(
      [...byFile].map(([path, found]) => [path, [...found.values()].map(({ message }) => message), [...found.keys()]]),
    );
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.problems.clear();
    this.problems.set([...byFile].map(([path, found]) => [vscode.Uri.file(path), [...found.values()]]));
  }
}

function diagnosticOf({ line, issue, remedy, rule }: Finding, { isStale, name }: Audited): vscode.Diagnostic {
  const row = Math.max(0, (line ?? 1) - 1);
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(row, 0, row, Number.MAX_SAFE_INTEGER),
    isStale ? `Stale, since the files have changed: ${issue}` : `${issue} ${remedy}`,
    isStale ? vscode.DiagnosticSeverity.Information : vscode.DiagnosticSeverity.Error,
  );
  diagnostic.source = name ? `Overseer, after ${name}` : "Overseer";
  diagnostic.code = rule;
  return diagnostic;
}
