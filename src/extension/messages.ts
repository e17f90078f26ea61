import * as vscode from "vscode";
import { withoutLinks } from "./inert";

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification, and runs the action that the person picks. */
export function tell(level: keyof typeof SHOW, text: string, actions: Record<string, () => unknown> = {}): void {
  const titles: string[] = Object.keys(actions);
  void SHOW[level](withoutLinks(text), ...titles).then((title) => title && actions[title]?.());
}
