import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { ask, pickOrType } from "../prompts";
import type { Commands } from "./register";

const LENGTHS = [
  { label: "For 30 minutes", until: "30m" },
  { label: "For 1 hour", until: "1h" },
  { label: "For 2 hours", until: "2h" },
  { label: "Until 9 tomorrow morning", until: "tomorrow 9am" },
];

export function attentionCommands(host: HostAccess): Commands {
  async function testPaging(): Promise<void> {
    const { notification, paging } = await host.call("pager.test", {});
    const lines = [
      paging && (paging.fault ? `Your paging command failed. ${paging.fault}` : "Your paging command ran."),
      notification &&
        (notification.fault ? `No system notification: ${notification.fault}` : "A system notification was sent."),
    ];
    const last = paging ?? notification;
    tell(!last || last.fault ? "warning" : "info", lines.filter(Boolean).join(" ") || "Both kinds of paging are off.");
  }

  return {
    async "overseer.doNotDisturb"() {
      const chosen = await pickOrType(LENGTHS, (typed) => ({ label: typed, until: typed }), {
        title: "Do Not Disturb",
        placeHolder: "Pick one, or type a time such as 45m or 17:00",
        prompt: "No notification or page comes until then. Cards still arrive, and agents still wait for them.",
      });
      if (chosen) await host.call("inbox.doNotDisturb", { until: chosen.until });
    },

    "overseer.endDoNotDisturb": () => host.call("inbox.doNotDisturb", { until: null }),

    async "overseer.setUpPaging"() {
      const typed = await ask({
        title: "A command that pages you when an agent waits and no window has the focus",
        value: (await host.call("settings.get", {})).settings.pagingCommand ?? "",
        placeHolder: "curl -fsS --data-binary @- https://ntfy.sh/YOUR-TOPIC",
        prompt: "It gets the message on its input, and is tried once now. Leave it empty for none.",
      });
      if (typed === undefined) return;
      await host.call("settings.set", { key: "pagingCommand", value: typed.trim() || null });
      await testPaging();
    },
  };
}
