import { z } from "zod";
import type { Backend, Model } from "../backends/backend";
import { requireKnownBackend } from "../backends/catalog";
import { EDITOR_BACKEND } from "../backends/editor";
import { findCommand } from "../backends/find-command";
import { probeBackend } from "../backends/list-models";
import { cheapestOf } from "../backends/vendors";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { messageOf, OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { oneLine } from "../base/text";
import { type EditorModels, noModelFailure } from "../sessions/editor/editor-models";
import { describeFailure } from "../sessions/failures";
import { onRecord } from "../sessions/on-record";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { Trust, Windows } from "../windows/windows";

// Asking starts the backend, which takes seconds and hundreds of megabytes.
const REMEMBERED_MS = 10 * MINUTE_MS;
// Within the time for which a client waits for an answer.
const PATIENCE_MS = 15 * SECOND_MS;
const NAMED_IN_ERROR = 30;

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  windows: Windows;
  editorModels: EditorModels;
  env: NodeJS.ProcessEnv;
  /** An empty folder of ours, for a backend to be started in. */
  folder: string;
  trust(): Trust;
}

/** The models that each backend offers. */
export class Models {
  private readonly asked = new Map<string, { at: number; models: Promise<Model[]> }>();
  private readonly stopping = new AbortController();

  constructor(private readonly needs: Needs) {}

  async offeredBy(backendName: string): Promise<Model[]> {
    const { clock, settings, editorModels, windows, trust } = this.needs;
    const backend = requireKnownBackend(backendName, settings.read().customBackends);
    if (backend === EDITOR_BACKEND) {
      const offered = windows.trust() === "trusted" ? await editorModels.list(PATIENCE_MS) : [];
      if (offered.length > 0) return offered;
      throw new OverseerError("refused", noModelFailure(null, []).message);
    }
    if (trust() !== "trusted")
      throw new OverseerError("refused", `Listing models starts ${backend.label}, so open a trusted workspace first.`);
    return new Promise((resolve, reject) => {
      const slow = new OverseerError("refused", `${backend.label} has not listed its models yet. Try again shortly.`);
      const cancelLimit = clock.after(PATIENCE_MS, () => reject(slow));
      this.ask(backend).then(resolve, reject).finally(cancelLimit);
    });
  }

  /** A backend that cannot be asked now, or lists nothing, has its say when the agent starts. */
  async requireOffered(backendName: string, model: string, field = "model"): Promise<void> {
    const ids = (await this.offeredBy(backendName).catch(() => [])).map((each) => each.id);
    if (ids.length === 0 || ids.includes(model)) return;
    const known = ids.slice(0, NAMED_IN_ERROR).join(", ");
    const more = ids.length > NAMED_IN_ERROR ? ` and more, which "overseer models ${backendName}" lists` : "";
    throw new OverseerError(
      "invalid",
      `${field}: ${backendName} has no model "${oneLine(model, 80)}". Choose from ${known}${more}.`,
    );
  }

  /** What must be installed before the backend can start, if anything. */
  async findMissingProgram(backendName: string) {
    const backend = requireKnownBackend(backendName, this.needs.settings.read().customBackends);
    if (backend === EDITOR_BACKEND) return null;
    return findCommand(backend, this.needs.env).then(
      () => null,
      (error: unknown) => ({
        message: messageOf(error),
        installCommand: backend.installCommand ?? null,
        pinnedPackage: backend.pinnedPackage ?? null,
        backend: backendName,
      }),
    );
  }

  probe(backend: Backend, abandoned: AbortSignal) {
    const { store, clock, env, folder } = this.needs;
    return onRecord(store, (recorded) => probeBackend(backend, env, { ...recorded, folder, clock, abandoned }));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled([...this.asked.values()].map(({ models }) => models));
  }

  private ask(backend: Backend): Promise<Model[]> {
    const { clock } = this.needs;
    const key = JSON.stringify(backend);
    const earlier = this.asked.get(key);
    if (earlier && Math.abs(clock.now() - earlier.at) < REMEMBERED_MS) return earlier.models;
    const models = this.probe(backend, this.stopping.signal).then(
      (probe) => probe.models,
      async (error: unknown) => {
        this.asked.delete(key);
        throw new OverseerError("refused", (await describeFailure(error, true)).detail);
      },
    );
    this.asked.set(key, { at: clock.now(), models });
    return models;
  }
}

export function modelOperations({ settings, models }: { settings: Settings; models: Models }) {
  return {
    "models.list": operation({
      description: "Lists the models that a backend offers, the cheapest first. By default it is the fleet's backend.",
      callers: PERSON,
      input: z.strictObject({ backend: id.optional() }),
      output: z.object({
        items: z.array(z.object({ id: z.string(), name: z.string() })),
        cheapest: z.string().nullable(),
      }),
      prepare: ({ backend }) => models.offeredBy(backend ?? settings.read().backend),
      handle(_input, _caller, offered) {
        const cheapest = cheapestOf(offered);
        const ordered = cheapest ? [cheapest, ...offered.filter((model) => model !== cheapest)] : offered;
        const items = ordered.map((model) => ({ id: model.id, name: oneLine(model.name, LIMITS.name) }));
        return { items, cheapest: cheapest?.id ?? null };
      },
    }),
  };
}
