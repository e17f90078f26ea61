import { z } from "zod";
import { nothing } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { fleetSettings, type Settings, settingKey } from "./settings";
import { parseSettingValue } from "./typed-value";

const textOf = (value: unknown) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

/** The settings as text, for a surface that has only a line to type in. */
export function typedSettingOperations({ settings }: { settings: Settings }) {
  return {
    "settings.list": operation({
      description: "Lists the fleet's settings, each with what it means and its value as the person would type it.",
      callers: PERSON,
      input: nothing,
      output: z.object({ items: z.array(z.object({ key: settingKey, description: z.string(), text: z.string() })) }),
      handle: () => ({
        items: settingKey.options.map((key) => ({
          key,
          description: fleetSettings.shape[key].description ?? "",
          text: textOf(settings.read()[key]),
        })),
      }),
    }),

    "settings.parse": operation({
      description:
        "Reads a setting's `value` from what the person `typed`, as `overseer config` does. It sets nothing.",
      callers: PERSON,
      input: z.strictObject({ key: settingKey, typed: z.string().max(LIMITS.text) }),
      output: z.object({ value: z.json() }),
      handle: ({ key, typed }) => ({ value: parseSettingValue(key, typed, fleetSettings.shape[key]) }),
    }),
  };
}
