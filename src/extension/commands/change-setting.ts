import { codeOf, messageOf } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { ask, confirm, pick } from "../prompts";

/** The hub leaves out the settings that name commands, since its page shows agents' text. This reaches them all. */
export async function changeSetting(host: HostAccess): Promise<void> {
  const items = (await host.call("settings.list", {})).items
    .filter(({ key }) => key !== "doNotDisturbUntil")
    .map(({ key, text, description }) => ({ label: key, description: text, detail: description }));
  const chosen = await pick(items, { title: "Change which of the fleet's settings?", matchOnDetail: true });
  if (!chosen) return;
  const { label: key, description: present, detail: prompt } = chosen;

  // That is the first switch-on of each overseer that it starts.
  async function agreesToOverseers(): Promise<unknown> {
    const { text } = await host.call("overseers.disclosure", {});
    return confirm("info", "Give every project an overseer?", text, "Switch On");
  }

  for (let typed = await ask({ title: key, value: present, prompt }); typed !== undefined && typed !== present; ) {
    try {
      const { value } = await host.call("settings.parse", { key, typed });
      if (key === "overseerPerProject" && value === true && !(await agreesToOverseers())) return;
      await host.call("settings.set", { key, value });
      return;
    } catch (error) {
      if (codeOf(error) !== "invalid") throw error;
      typed = await ask({ title: key, value: typed, prompt: messageOf(error) });
    }
  }
}
