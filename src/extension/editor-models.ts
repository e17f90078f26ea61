import * as vscode from "vscode";
import { LIMITS } from "../overseer/base/limits";
import type { Log } from "../overseer/base/log";
import { callModel } from "./editor-model-call";
import { follow, serially } from "./follow";
import type { HostLink } from "./host-link";

/** Two vendors may use one id. */
const idOf = ({ vendor, id }: vscode.LanguageModelChat) => `${vendor}/${id}`;

/** Offers this window's language models to the host, and makes the calls that the host addresses to it. */
export function lendLanguageModels(link: HostLink, log: Log): vscode.Disposable {
  const running = new Map<string, vscode.CancellationTokenSource>();
  let models: vscode.LanguageModelChat[] = [];

  // Only when the host asks, since looking activates every extension that provides a model.
  const offer = serially(async () => {
    const all = vscode.workspace.isTrusted ? await vscode.lm.selectChatModels() : [];
    models = all.filter((model) => idOf(model).length <= LIMITS.name);
    const offered = models.map((model) => ({
      id: idOf(model),
      name: (model.name || model.id).slice(0, LIMITS.name),
      maxInputTokens: Math.max(0, Math.floor(model.maxInputTokens || 0)),
    }));
    await link.call("editorModels.offer", { window: link.window, models: offered });
  }, log);

  async function claim(): Promise<void> {
    const { requests, wanted, isOfferWanted } = await link.call("editorModels.claim", { window: link.window });
    if (isOfferWanted) offer();
    for (const [id, source] of running) if (!wanted.includes(id)) source.cancel();
    for (const request of requests) {
      const source = new vscode.CancellationTokenSource();
      running.set(request.id, source);
      const model = models.find((each) => idOf(each) === request.model);
      void callModel(model, request, source.token, (event) =>
        link.call("editorModels.report", { request: request.id, event }),
      )
        .catch((error: unknown) => log("warn", `A language model's answer did not reach the host: ${String(error)}`))
        .finally(() => running.delete(request.id));
    }
  }

  return vscode.Disposable.from(
    follow(link, ["editor-models"], claim, log),
    new vscode.Disposable(() => {
      for (const source of running.values()) source.cancel();
    }),
  );
}
