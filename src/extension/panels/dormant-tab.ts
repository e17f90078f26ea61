import * as vscode from "vscode";

const GROUP_ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

/** After a reload, a panel behind another tab is only a tab. The editor hands it over when it is first shown. */
export function findDormantTab(viewType: string): vscode.Tab | undefined {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .find(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(viewType));
}

/** The API can close a tab, but only commands can show one. */
export async function showTab(tab: vscode.Tab): Promise<void> {
  const ordinal = GROUP_ORDINALS[tab.group.viewColumn - 1];
  if (!ordinal) return;
  const index = tab.group.tabs.indexOf(tab);
  await vscode.commands.executeCommand(`workbench.action.focus${ordinal}EditorGroup`);
  await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", index);
}
