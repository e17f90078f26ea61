import { z } from "zod";
import { backendNames, requireKnownBackend } from "../backends/catalog";
import { invalidInput, nothing } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { requireFolder } from "../base/paths";
import type { Ledger } from "../ledger/ledger";
import { requireProtectable } from "../sandbox/protect";
import { fleetSettings, type Settings, settingKey } from "./settings";

// Parsing would drop that key without a word.
const settingValue = z
  .unknown()
  .refine((value) => !JSON.stringify(value ?? null).includes('"__proto__":'), 'nothing may be named "__proto__"')
  .pipe(z.json());

interface Needs {
  settings: Settings;
  ledger: Ledger;
  /** The project of a folder that the person named. */
  projectAt(folder: string): Promise<string>;
  models: { requireOffered(backend: string, model: string): Promise<void> };
}

export function settingsOperations({ settings, ledger, projectAt, models }: Needs) {
  return {
    "settings.get": operation({
      description: "Reads the fleet's settings, and the backends that an agent can be given.",
      callers: PERSON,
      input: nothing,
      output: z.object({ settings: fleetSettings, backends: z.array(z.string()) }),
      handle: () => ({ settings: settings.read(), backends: backendNames(settings.read().customBackends) }),
    }),

    "settings.set": operation({
      description: "Changes one fleet setting.",
      callers: PERSON,
      input: z.strictObject({
        key: settingKey,
        value: settingValue,
      }),
      output: nothing,
      async prepare({ key, value }) {
        const model = key === "model" && fleetSettings.shape.model.safeParse(value).data;
        if (model) await models.requireOffered(settings.read().backend, model);
        if (key === "protect") await requireProtectable(fleetSettings.shape.protect.safeParse(value).data);
        const folders = key === "leftOutProjects" ? fleetSettings.shape[key].safeParse(value).data : undefined;
        // One that is listed already stays, even if its folder has gone.
        const listed = settings.read().leftOutProjects;
        const projects = await Promise.all(
          (folders ?? []).map(async (each) => (listed.includes(each) ? each : projectAt(each))),
        );
        return folders ? [...new Set(projects)] : value;
      },
      handle({ key }, caller, value) {
        const parsed = fleetSettings.shape[key].safeParse(value);
        if (!parsed.success) throw invalidInput(parsed.error, [key]);
        if (key === "workspace" && typeof parsed.data === "string") requireFolder(key, parsed.data);
        if (key === "reviewBackends")
          for (const each of fleetSettings.shape[key].parse(value))
            if (!settings.read()[key].includes(each)) requireKnownBackend(each, settings.read().customBackends);
        if (!settings.write(key, parsed.data)) return {};
        const { backend, customBackends } = settings.read();
        requireKnownBackend(backend, customBackends);
        // A custom backend's variables and the paging command may hold keys, which stay out of the ledger.
        const shown = key === "customBackends" ? Object.keys(customBackends) : parsed.data;
        const summary = key === "pagingCommand" && shown ? `Set ${key}` : `Set ${key} to ${JSON.stringify(shown)}`;
        ledger.record({ actor: caller.name, action: "setting.changed", summary });
        return {};
      },
    }),
  };
}
