import * as vscode from "vscode";

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification, and runs the action that the person picks. Text in it stays text: the editor would make `[a](b)` a link. */
export function tell(level: keyof typeof SHOW, text: string, actions: Record<string, () => unknown> = {}): void {
  const titles: string[] = Object.keys(actions);
  void SHOW[level](text.replaceAll("](", "] ("), ...titles).then((title) => title && actions[title]?.());
}
