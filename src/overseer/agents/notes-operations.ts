import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenText } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Ledger } from "../ledger/ledger";
import type { Agents } from "./agents";
import { BRIEFED_LENGTH, type Notes } from "./notes";

function edited(notes: string, { text = "", replace }: { text?: string | undefined; replace?: string | undefined }) {
  if (replace === undefined) return `${notes.trimEnd()}\n\n${text}`;
  const parts = notes.split(replace);
  if (parts.length === 2) return parts.join(text);
  const fault = parts.length === 1 ? "does not have those exact words" : "has those words more than once";
  throw new OverseerError("invalid", `replace: NOTES.md ${fault}.`);
}

export function notesOperations({ agents, notes, ledger }: { agents: Agents; notes: Notes; ledger: Ledger }) {
  return {
    "agents.note": operation({
      tool: "note",
      toolEffect: "changes",
      description: "Adds to your NOTES.md, which outlasts this conversation.",
      callers: ["overseer"],
      input: z.strictObject({
        text: writtenText.optional(),
        replace: writtenText.optional().describe("Exact words to take out, for text to replace."),
      }),
      output: nothing,
      handle(input, caller) {
        const agent = agents.get(caller.agent ?? "");
        if (!input.text && !input.replace) throw new OverseerError("invalid", "text: give text, replace or both.");
        const detail = [input.replace && `Took out: ${input.replace}`, input.text].filter(Boolean).join("\n\n");
        const deed = { action: "agent.noted", summary: "Wrote in its notes", detail };
        ledger.record({ ...deed, actor: caller.name, sessionId: caller.sessionId ?? null });
        notes.edit(agent, (before) => {
          const after = edited(before, input);
          if (after.length <= Math.max(BRIEFED_LENGTH, before.length)) return after;
          const advice = "Shorten it with replace first.";
          throw new OverseerError("refused", `text: NOTES.md would pass ${BRIEFED_LENGTH} characters. ${advice}`);
        });
        return {};
      },
    }),

    "agents.notes": operation({
      description: "Reads an agent's NOTES.md, and says where it is.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({ path: z.string(), text: z.string() }),
      handle(input) {
        const agent = agents.get(input.agent);
        return { path: notes.pathOf(agent), text: notes.read(agent) };
      },
    }),

    "agents.notesFile": operation({
      description: "Says where an agent's NOTES.md is, after making an empty one if there is none.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({ path: z.string() }),
      handle: ({ agent }) => ({ path: notes.ensureFile(agents.get(agent)) }),
    }),
  };
}
