import * as z from "zod/mini";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { pick } from "../prompts";
import { chooseLeftOut } from "./first-start";
import { newOverseer } from "./new-overseer";
import type { Commands } from "./register";
import { pickSession } from "./session-picks";

const about = z.optional(z.object({ session: z.optional(z.string()), agent: z.optional(z.string()) }));

const MARKS = [
  { label: "Mine", detail: "Its questions always come to you.", mark: "mine" },
  { label: "Ignore", detail: "No overseer sees it, and the end of its turns raises no card.", mark: "ignore" },
  { label: "No mark", detail: "Its watcher gets its questions.", mark: null },
] as const;

export function watcherCommands(host: HostAccess): Commands {
  /** Null unassigns. */
  async function pickOverseer(): Promise<string | null | undefined> {
    const running = (await host.call("agents.list", {})).items.filter(
      (each) => each.kind === "overseer" && each.switchedOn,
    );
    if (running.length === 0) tell("info", "Only an overseer that is switched on can be given a session.");
    const items = [
      ...running.map(({ id, name, settings }) => ({ label: name, detail: settings.purpose ?? undefined, id })),
      { label: "Unassign", detail: "It goes back to its project's overseer, or the global one.", id: null },
    ];
    return (await pick(items, { title: "Assign it to which overseer?" }))?.id;
  }

  return {
    "overseer.newOverseer": () => newOverseer(host),
    "overseer.leaveOutProjects": () => chooseLeftOut(host),

    async "overseer.assignSession"(argument) {
      const given = about.parse(argument);
      const sessionId = given?.session ?? (await pickSession(host, "Assign which session?"));
      if (!sessionId) return;
      const slotId = given?.agent ?? (await pickOverseer());
      if (slotId !== undefined) await host.call("overseers.assign", { sessionId, slotId });
    },

    async "overseer.markSession"(argument) {
      const session = about.parse(argument)?.session ?? (await pickSession(host, "Mark which session?"));
      const chosen = session && (await pick(MARKS, { title: "Mark it as" }));
      if (chosen) await host.call("sessions.mark", { session, mark: chosen.mark });
    },
  };
}
