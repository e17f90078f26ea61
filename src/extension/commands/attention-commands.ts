import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { ask } from "../prompts";
import { pickUntil } from "./pick-until";
import type { Commands } from "./register";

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
      const prompt = "No notification or page comes until then. Cards still arrive, and agents still wait for them.";
      const until = await pickUntil("Do Not Disturb", prompt);
      if (until) await host.call("inbox.doNotDisturb", { until });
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
