import * as vscode from "vscode";
import { clip, oneLine } from "../../overseer/base/text";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { ask, confirm, pick } from "../prompts";
import { chosenAgent } from "./agent-commands";
import { changeSetting } from "./change-setting";
import type { Commands } from "./register";

export function fleetCommands(host: HostAccess): Commands {
  return {
    "overseer.changeSetting": () => changeSetting(host),

    async "overseer.showKeptBack"() {
      const { items } = await host.call("screening.list", {});
      if (items.length === 0) return tell("info", "No overseer has kept a card from you.");
      const rows = items.map((card) => ({
        label: card.title,
        description: `${card.status === "open" ? "held" : card.status} · ${card.source}`,
        detail: card.reason ?? "",
        card,
      }));
      const card = (await pick(rows, { title: "Cards that were kept from you", matchOnDetail: true }))?.card;
      const detail = [card?.body, card?.reason].filter(Boolean).join("\n\n");
      if (card && (await confirm("info", card.title, clip(detail, 1000), "I Wanted This")))
        await host.call("screening.wanted", { card: card.id });
    },

    async "overseer.searchMemory"(argument) {
      const agent = await chosenAgent(host, argument);
      const query =
        agent && (await ask({ title: `Search the memory of ${agent}`, prompt: "You get what it would recall." }));
      if (!query) return;
      const { found } = await host.call("memory.search", { agent, query });
      if (found.length === 0) return tell("info", `${agent} recalls nothing about that.`);
      const rows = found.map((text) => {
        // Each begins with its kind, source and date, in brackets.
        const [, detail = "", words = text] = /^\[(.*?)\] (.*)$/s.exec(text) ?? [];
        return { label: oneLine(words, 300), detail };
      });
      if (await pick(rows, { title: `What ${agent} recalls`, placeHolder: "Pick one to open its memory" }))
        await vscode.commands.executeCommand("overseer.openHub", { agent, tab: "Memory" });
    },
  };
}
