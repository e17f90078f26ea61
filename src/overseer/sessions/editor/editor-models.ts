import { BackendFailure, type FailureKind } from "../../backends/backend";
import { EDITOR_BACKEND } from "../../backends/editor";
import { newId } from "../../base/ids";
import type { Windows } from "../../windows/windows";
import type { ModelEvent, ModelRequest, OfferedModel } from "./exchange";

const FAILURE_KINDS = new Map<string, FailureKind>([
  ["NoPermissions", "sign-in"],
  ["Blocked", "limit"],
  ["NotFound", "missing"],
]);

type Finished = Extract<ModelEvent, { type: "finished" }>;

interface Needs {
  windows: Windows;
  until(isMet: () => boolean, limitMs: number, abandoned: AbortSignal): Promise<void>;
  onChange(): void;
}

interface Pending {
  request: ModelRequest;
  window: string;
  isClaimed: boolean;
  onText(text: string): void;
  resolve(finished: Finished): void;
  reject(failure: Error): void;
}

/** The windows' language models, and the calls that wait for them. Nothing is stored: a turn cut short is taken again. */
export class EditorModels {
  private readonly offers = new Map<string, OfferedModel[]>();
  /** The windows that have answered since the models were last asked for, if they have been. */
  private answered: Set<string> | undefined;
  private readonly pending = new Map<string, Pending>();

  constructor(private readonly needs: Needs) {}

  offer(window: string, models: OfferedModel[]): void {
    this.answered?.add(window);
    this.offers.set(window, models);
    this.needs.onChange();
  }

  /** Asks every window afresh, since the editor does not always say when its models change. */
  async list(limitMs: number, abandoned = new AbortController().signal): Promise<OfferedModel[]> {
    this.answered = new Set();
    this.needs.onChange();
    const haveAllAnswered = (windows: string[]) =>
      windows.length > 0 && windows.every((each) => this.answered?.has(each));
    await this.needs.until(() => haveAllAnswered(this.trustedWindows()), limitMs, abandoned);
    return this.offered();
  }

  private offered(): OfferedModel[] {
    const all = this.trustedWindows().flatMap((window) => this.offers.get(window) ?? []);
    return [...new Map(all.map((model) => [model.id, model])).values()];
  }

  async call(request: Omit<ModelRequest, "id">, onText: Pending["onText"], signal: AbortSignal): Promise<Finished> {
    signal.throwIfAborted();
    const window = this.trustedWindows().find((each) => this.offers.get(each)?.some(({ id }) => id === request.model));
    if (!window) throw noModelFailure(request.model, this.offered());
    const id = newId("request");
    const abandon = () => this.pending.get(id)?.reject(signal.reason);
    signal.addEventListener("abort", abandon);
    try {
      return await new Promise<Finished>((resolve, reject) => {
        this.pending.set(id, { request: { ...request, id }, window, isClaimed: false, onText, resolve, reject });
        this.needs.onChange();
      });
    } finally {
      signal.removeEventListener("abort", abandon);
      this.pending.delete(id);
      this.needs.onChange();
    }
  }

  claim(window: string): { requests: ModelRequest[]; wanted: string[]; isOfferWanted: boolean } {
    const its = [...this.pending.values()].filter((each) => each.window === window);
    const fresh = its.filter((each) => !each.isClaimed);
    for (const each of fresh) each.isClaimed = true;
    return {
      requests: fresh.map((each) => each.request),
      wanted: its.map((each) => each.request.id),
      isOfferWanted: this.answered?.has(window) === false,
    };
  }

  report(requestId: string, event: ModelEvent): void {
    const pending = this.pending.get(requestId);
    if (event.type === "text") pending?.onText(event.text);
    else if (event.type === "finished") pending?.resolve(event);
    else {
      const kind = FAILURE_KINDS.get(event.code) ?? "other";
      const advice = kind === "sign-in" ? ` ${EDITOR_BACKEND.signInAdvice}` : "";
      pending?.reject(new BackendFailure(kind, `The editor's model answered with an error: ${event.message}${advice}`));
    }
  }

  reconcile(): undefined {
    const open = this.trustedWindows();
    for (const { window, reject } of this.pending.values()) {
      if (!open.includes(window)) reject(new BackendFailure("other", "The window that ran its model was closed."));
    }
  }

  private trustedWindows(): string[] {
    return this.needs.windows.reports().flatMap(({ window, trusted }) => (trusted ? [window] : []));
  }
}

export function noModelFailure(wanted: string | null, offered: OfferedModel[]): BackendFailure {
  const message =
    offered.length === 0
      ? `No editor window offers a language model. ${EDITOR_BACKEND.installAdvice}`
      : `The editor has no model "${wanted}". Choose from ${offered.map(({ id }) => id).join(", ")}.`;
  return new BackendFailure("missing", message);
}
