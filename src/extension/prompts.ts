import * as vscode from "vscode";
import { plainText } from "../overseer/base/text";
import { asText, withoutIcons } from "./inert";

// Every question to the person passes through here. Each stays open when a panel takes the focus, and its text stays text.

type PickOptions = Omit<vscode.QuickPickOptions, "canPickMany" | "ignoreFocusOut" | "onDidSelectItem">;

/** A row as it is drawn, with the item that it stands for. */
function rowOf<Item extends vscode.QuickPickItem>(item: Item): vscode.QuickPickItem & { item: Item } {
  const { label, description, detail } = item;
  return {
    ...item,
    label: withoutIcons(label),
    ...(description && { description: withoutIcons(description) }),
    ...(detail && { detail: withoutIcons(detail) }),
    item,
  };
}

function shown<Options extends Pick<vscode.InputBoxOptions, "title" | "prompt" | "placeHolder">>(options: Options) {
  const { title, prompt, placeHolder } = options;
  return {
    ...options,
    ...(title && { title: plainText(title) }),
    ...(prompt && { prompt: asText(prompt) }),
    ...(placeHolder && { placeHolder: plainText(placeHolder) }),
    ignoreFocusOut: true,
  };
}

export async function pick<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  options: PickOptions,
  token?: vscode.CancellationToken,
): Promise<Item | undefined> {
  return (await vscode.window.showQuickPick(items.map(rowOf), shown(options), token))?.item;
}

export async function pickMany<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  options: PickOptions,
  token?: vscode.CancellationToken,
): Promise<Item[] | undefined> {
  const rows = await vscode.window.showQuickPick(items.map(rowOf), { ...shown(options), canPickMany: true }, token);
  return rows?.map(({ item }) => item);
}

/** A pick in which whatever the person types becomes the first row. With no `typed`, typing only filters. */
export async function pickOrType<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  typed: ((text: string) => Item) | undefined,
  options: PickOptions,
  token?: vscode.CancellationToken,
): Promise<Item | undefined> {
  if (!typed || token?.isCancellationRequested) return pick(items, options, token);
  const picker = vscode.window.createQuickPick<ReturnType<typeof rowOf<Item>>>();
  const { title, prompt, placeHolder: placeholder, ignoreFocusOut } = shown(options);
  Object.assign(picker, { title, prompt, placeholder, ignoreFocusOut, items: items.map(rowOf) });
  // Nothing is filtered, or Enter would choose an option that merely holds the typed letters.
  const rowsFor = (text: string) => (text.trim() ? [{ ...typed(text.trim()), alwaysShow: true }] : items).map(rowOf);
  picker.onDidChangeValue((text) => {
    picker.items = rowsFor(text);
  });
  const cancelling = token?.onCancellationRequested(() => picker.hide());
  try {
    return await new Promise((resolve) => {
      // The rows come a moment after the keys, so typed text is read from the box.
      picker.onDidAccept(() =>
        resolve(picker.value.trim() ? typed(picker.value.trim()) : picker.selectedItems[0]?.item),
      );
      picker.onDidHide(() => resolve(undefined));
      picker.show();
    });
  } finally {
    cancelling?.dispose();
    picker.dispose();
  }
}

export async function pickName(names: readonly string[], options: PickOptions): Promise<string | undefined> {
  const items = names.map((label) => ({ label }));
  return (await pick(items, options))?.label;
}

type AskOptions = Omit<vscode.InputBoxOptions, "ignoreFocusOut" | "validateInput"> & {
  validateInput?(typed: string): string | null | undefined;
};

export async function ask(options: AskOptions, token?: vscode.CancellationToken): Promise<string | undefined> {
  const validateInput = (typed: string) => {
    const fault = options.validateInput?.(typed);
    return fault && asText(fault);
  };
  return vscode.window.showInputBox({ ...shown(options), validateInput }, token);
}

/** A modal dialog. Resolves to the button that was pressed. */
export async function confirm<Button extends string>(
  level: "info" | "warning",
  question: string,
  detail: string,
  ...buttons: Button[]
): Promise<Button | undefined> {
  const show = level === "info" ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  return show(plainText(question), { modal: true, detail: plainText(detail) }, ...buttons);
}
