import * as vscode from "vscode";
import { messageOf } from "../overseer/base/errors";
import { withoutLinks } from "./inert";
import { isCancellation } from "./progress";

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification, and runs the action that the person picks. */
export function tell(level: keyof typeof SHOW, text: string, actions: Record<string, () => unknown> = {}): void {
  const titles: string[] = Object.keys(actions);
  Promise.resolve(SHOW[level](withoutLinks(text), ...titles))
    .then((title) => title && actions[title]?.())
    .catch(tellFailure);
}

export function tellFailure(error: unknown): void {
  if (!isCancellation(error)) tell("error", messageOf(error));
}
