import { z } from "zod";
import { id, pageBySeq, pageOf, pageSize } from "../base/fields";
import { EVERYONE, operation } from "../base/operation";
import type { MemoryAccess } from "../memory/access";
import { agentOwner } from "../memory/owner";
import { itemText, remember } from "../memory/remember";
import type { Crews } from "./crews";
import { type CrewLog, logEntry } from "./log";

type Needs = Parameters<typeof remember>[0] & { crews: Crews; crewLog: CrewLog; memoryAccess: MemoryAccess };

export function crewLogOperations(needs: Needs) {
  const { crews, crewLog, memoryAccess } = needs;
  return {
    "crews.log": operation({
      tool: "crew_log",
      description: "Writes in the crew's log. A rule or a decision also enters the crew's memory.",
      callers: EVERYONE,
      isListedFor: (agentId) => crews.hasPartIn(agentId),
      input: z.strictObject({
        crew: id.optional(),
        kind: logEntry.shape.kind.exclude(["event"]).default("note"),
        text: itemText,
        quote: itemText.optional().describe("The person's exact words."),
      }),
      output: z.object({ remembered: z.string().nullable() }),
      handle({ crew: name, kind, text, quote }, caller) {
        const crew = crews.meant(name, caller);
        const own = agentOwner(crew.id);
        crewLog.add(crew.id, text, kind, caller.name);
        if (kind === "note" || !memoryAccess.isOn(own)) return { remembered: null };
        const part = caller.role === "person" || caller.agent === crew.id ? "lead" : "member";
        return { remembered: remember(needs, { kind, text, quote }, caller, { own, part }).id };
      },
    }),

    "crews.readLog": operation({
      description: "Reads a crew's log, newest first.",
      callers: EVERYONE,
      input: z.strictObject({ crew: id.optional(), after: z.int().optional(), limit: pageSize }),
      output: pageOf(logEntry, z.int()),
      handle: ({ crew, after, limit }, caller) =>
        pageBySeq(crewLog.page(crews.meant(crew, caller).id, limit, after), limit),
    }),
  };
}
