import * as z from "zod/mini";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import type { Panels } from "../panels/panels";
import type { Fleet } from "../views/fleet";
import type { WindowReport } from "../window-report";
import type { Commands } from "./register";

const name = z.optional(z.string());
// A view's title button passes whatever row happens to be selected, or nothing.
const focus = z.catch(z.object({ card: name, session: name, agent: name, tab: name }), {});

export function viewCommands(host: HostAccess, panels: Panels, fleet: Fleet, report: WindowReport): Commands {
  const open = (view: Parameters<Panels["open"]>[0]) => (argument: unknown) => {
    report.lookAway();
    panels.open(view, focus.parse(argument));
  };

  function showTerminal(pid: number | null | undefined): boolean {
    const terminal = pid ? report.terminalWith(pid) : undefined;
    terminal?.show();
    if (terminal) report.lookAt(terminal);
    return terminal !== undefined;
  }

  return {
    "overseer.openInbox": open("inbox"),
    "overseer.openBoard": open("board"),
    "overseer.openHub": open("hub"),

    async "overseer.showSession"(argument) {
      const { session } = focus.parse(argument);
      if (!showTerminal(fleet.sessions.find((each) => each.id === session)?.terminal)) open("board")(argument);
      else if (session) await host.call("sessions.markRead", { session });
    },

    "overseer.showTerminal"(argument) {
      if (!showTerminal(z.object({ terminal: z.number() }).parse(argument).terminal)) {
        tell("info", "That terminal is in another window, or has been closed.");
      }
    },
  };
}
