import * as z from "zod/mini";
import { digest } from "../../base/ids";
import type { RawTerminalEvent } from "../events";
import { queueMessage } from "./codex-queue";
import { codexEnding } from "./codex-transcript";
import { editedBy } from "./edits";
import { CODEX_QUESTION_TOOL } from "./names";
import { bounded, contextFrom, fields, permissionShown, questionsShown, text } from "./payloads";
import type { TerminalCli } from "./terminal-cli";

const codexPayload = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: z.nullish(z.string()),
  agent_id: text,
  model: text,
  source: text,
  prompt: text,
  last_assistant_message: z.nullish(z.string()),
  tool_name: text,
  tool_input: z.catch(fields, undefined),
});
type CodexPayload = z.infer<typeof codexPayload>;

export const codex: TerminalCli = {
  label: "Codex",
  // It shows no dialog while a hook that may decide is running, so ours only watches.
  takesAnswersTo: ["turn"],
  endingIn: codexEnding,
  read(raw) {
    const payload = codexPayload.parse(raw);
    const event = eventOf(payload);
    if (!event) return undefined;
    return {
      event,
      folder: payload.cwd,
      model: payload.agent_id ? undefined : payload.model,
      conversation: payload.session_id,
      transcript: payload.transcript_path ?? undefined,
      asContext: contextFrom(payload.hook_event_name),
      async carry(outcome, agentPid) {
        if (outcome.type === "wake") await queueMessage(agentPid, payload.session_id, outcome.text);
        return { exitCode: 0 };
      },
    };
  },
};

function eventOf(payload: CodexPayload): RawTerminalEvent | undefined {
  const { agent_id: thread = "", tool_name: tool = "a tool", tool_input: input } = payload;
  // The request for a permission has no call id, and has a description that the result lacks.
  const call = { thread, call: digest(JSON.stringify([tool, input?.command ?? input])) };
  switch (payload.hook_event_name) {
    case "PermissionRequest":
      return permissionShown(call, tool, input);
    case "PreToolUse":
      return tool === CODEX_QUESTION_TOOL && !thread ? questionsShown(call, input) : undefined;
    case "PostToolUse":
      return { type: "tool-finished", ...call, ...editedBy(tool, input) };
    default:
      return thread ? undefined : turnEventOf(payload);
  }
}

function turnEventOf(payload: CodexPayload): RawTerminalEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { type: payload.source === "compact" ? "compacted" : "started" };
    case "UserPromptSubmit":
      return { type: "prompted", text: bounded(payload.prompt), byPerson: true };
    case "Stop":
      return { type: "turn-ended", message: bounded(payload.last_assistant_message) };
    case "Interrupt":
      return { type: "interrupted" };
    case "SessionEnd":
      return { type: "conversation-ended" };
    default:
      return undefined;
  }
}
