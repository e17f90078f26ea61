import { messageOf } from "../../overseer/base/errors";
import { invalidInput } from "../../overseer/base/fields";
import { fleetSettings } from "../../overseer/settings/settings";
import { parseSettingValue } from "../../overseer/settings/typed-value";
import type { HostAccess } from "../host-access";
import { ask, confirm, pick } from "../prompts";

const textOf = (value: unknown) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

/** Takes a value as `overseer config` does. */
export async function changeSetting(host: HostAccess): Promise<void> {
  const { settings } = await host.call("settings.get", {});
  const keys = fleetSettings.keyof().options.filter((key) => key !== "doNotDisturbUntil");
  const items = keys.map((key) => ({
    label: key,
    description: textOf(settings[key]),
    detail: fleetSettings.shape[key].description ?? "",
  }));
  const chosen = await pick(items, { title: "Change which of the fleet's settings?", matchOnDetail: true });
  if (!chosen) return;
  const { label: key, description: value, detail: prompt } = chosen;
  const schema = fleetSettings.shape[key];
  function validateInput(typed: string): string | undefined {
    try {
      const { error } = schema.safeParse(parseSettingValue(key, typed, schema));
      return error && invalidInput(error, [key]).message;
    } catch (error) {
      return messageOf(error);
    }
  }
  const typed = await ask({ title: key, value, prompt, validateInput });
  if (typed === undefined) return;
  const parsed = parseSettingValue(key, typed, schema);
  // This is the first switch-on of each overseer that it starts.
  const startsOverseers = key === "overseerPerProject" && parsed === true && !settings[key];
  if (
    startsOverseers &&
    !(await confirm(
      "info",
      "Give every project an overseer?",
      (
        await host.call("overseers.disclosure", {})
      ).text,
      "Switch On",
    ))
  )
    return;
  await host.call("settings.set", { key, value: parsed });
}
