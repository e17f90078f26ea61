import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import type { Panels } from "../panels/panels";
import type { WindowReport } from "../window-report";
import type { Commands } from "./register";

const MOST_TOURED = 200;
/** Pressed again within this time, the key goes on from where it went. Later it starts from the top. */
const TOUR_MS = 30_000;

export function nextCommand(host: HostAccess, panels: Panels, report: WindowReport): Commands {
  let tour = { visited: new Set<string>(), steppedAt: 0 };
  return {
    async "overseer.goToNext"() {
      const { items } = await host.call("inbox.list", { limit: MOST_TOURED });
      const cards = items.filter(({ boundFor }) => boundFor === null);
      const isOver = performance.now() - tour.steppedAt > TOUR_MS || cards.every(({ id }) => tour.visited.has(id));
      tour = { visited: isOver ? new Set() : tour.visited, steppedAt: performance.now() };
      const card = cards.find(({ id }) => !tour.visited.has(id));
      if (!card) return void vscode.window.setStatusBarMessage("$(check) Nothing needs you", 3000);
      tour.visited.add(card.id);

      const isOnlyInTerminal = !card.answerable && (card.kind === "question" || card.kind === "approval");
      const [found] = isOnlyInTerminal ? (await host.call("inbox.get", { cards: [card.id] })).items : [];
      const terminal = found?.origin?.terminal ? report.terminalWith(found.origin.terminal) : undefined;
      if (terminal) {
        terminal.show();
        report.lookAt(terminal);
      } else {
        report.lookAway();
        panels.open("inbox", { card: card.id });
      }
    },
  };
}
