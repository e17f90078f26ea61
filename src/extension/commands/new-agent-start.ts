import * as vscode from "vscode";
import type { InputOf, OutputOf } from "../../overseer/api/operations";
import { amountText } from "../../overseer/base/amount-text";
import { amount } from "../../overseer/base/amounts";
import type { HostAccess } from "../host-access";
import { tellFailure } from "../messages";
import { ask, pick, pickName } from "../prompts";

export type Draft = InputOf<"agents.create">;
/** Resolves to what it adds to the draft, or to undefined when the person cancels. */
export type Step = (fleet: OutputOf<"settings.get">, draft: Draft) => Promise<Draft | undefined>;

export const asking = (step: string) => ({ title: `New Agent: ${step}` });

const backendStep: Step = async ({ backends }, draft) => {
  const backend = await pickName(backends, asking("what does it run on?"));
  // One backend's model means nothing to another.
  return backend === undefined || backend === draft.backend ? undefined : { backend, model: null };
};

const modelStep =
  (host: HostAccess): Step =>
  async ({ settings }, draft) => {
    const backend = draft.backend ?? settings.backend;
    const listed = await host.call("models.list", { backend }).catch(tellFailure);
    if (!listed) return undefined;
    const items = [
      { label: "Default", model: null },
      ...listed.items.map(({ id, name }) => ({ label: name, description: id, model: id })),
    ];
    const chosen = await pick(items, asking("which model?"));
    return chosen && { model: chosen.model };
  };

const capStep =
  (key: "budget" | "tokens"): Step =>
  async () => {
    const unit = key === "budget" ? "dollars" : key;
    const typed = await ask({
      ...asking(`how many ${unit} a day?`),
      placeHolder: key === "budget" ? "$20" : "500k",
      prompt: "Leave it empty for the default.",
      validateInput: (text) => (text.trim() ? amount(unit).safeParse(text).error?.issues[0]?.message : null),
    });
    return typed === undefined ? undefined : { [key]: typed.trim() ? amount(unit).parse(typed) : null };
  };

/** Shows what it will run on and may spend. Each can be changed, and leaving that change comes back here. */
export const startStep =
  (host: HostAccess): Step =>
  async (fleet, earlier) => {
    const { settings } = fleet;
    for (const draft = { ...earlier }; ; ) {
      const backend = draft.backend ?? settings.backend;
      const model = draft.model ?? (backend === settings.backend ? settings.model : null);
      const capText = (key: "budget" | "tokens") =>
        amountText(Number(draft[key] ?? settings[key]), key === "budget" ? "dollars" : key);
      const items: (vscode.QuickPickItem & { start?: boolean; change?: Step })[] = [
        ...(vscode.workspace.isTrusted ? [{ label: "Start it", start: true }] : []),
        { label: "Save without starting", start: false },
        { label: "Change first", kind: vscode.QuickPickItemKind.Separator },
        { label: "Backend", description: backend, change: backendStep },
        { label: "Model", description: model ?? "default", change: modelStep(host) },
        { label: "Dollars a day", description: capText("budget"), change: capStep("budget") },
        {
          label: "Tokens a day",
          description: capText("tokens"),
          change: capStep("tokens"),
        },
      ];
      const chosen = await pick(items, asking("start it?"));
      if (!chosen?.change) return chosen && { ...draft, start: chosen.start };
      Object.assign(draft, await chosen.change(fleet, draft));
    }
  };
