import { resolve } from "node:path";
import * as z from "zod/mini";
import { isSpentQuota } from "../../backends/gemini-quota";
import { resetTimeIn } from "../../backends/reset-time";
import { digest } from "../../base/ids";
import { HOOK_MODE_VARIABLE } from "../../install/launcher";
import type { RawTerminalEvent, WaitOutcome } from "../events";
import { editedBy } from "./edits";
import { compactionsIn, lastMessageOf, wasTypedAtItsPrompt } from "./gemini-records";
import { GEMINI_QUESTION_TOOL } from "./names";
import { bounded, contextFrom, fields, permissionShown, questionsShown, text } from "./payloads";
import type { HookResult, TerminalCli } from "./terminal-cli";

const NO_RESPONSE = "[no response text]";
// Apart, so that no other tool, such as a subagent's, clears a question.
const THE_QUESTIONS = { thread: "", call: "questions" };

const geminiPayload = z.object({
  hook_event_name: z.string(),
  cwd: z.string(),
  session_id: text,
  timestamp: text,
  transcript_path: text,
  reason: text,
  trigger: text,
  prompt: text,
  prompt_response: text,
  notification_type: text,
  details: fields,
  tool_name: text,
  tool_input: fields,
  mcp_context: fields,
});
type GeminiPayload = z.infer<typeof geminiPayload>;
const transcriptLine = z.object({ type: z.string(), content: z.string(), model: text });

const textOf = (value: unknown) => (typeof value === "string" ? value : "");

export const gemini: TerminalCli = {
  label: "Gemini CLI",
  // Nothing is typed: no key sets a draft aside or leaves shell mode for certain.
  takesAnswersTo: ["turn"],
  isHeldByHook: true,
  read(raw) {
    const payload = geminiPayload.parse(raw);
    const event = eventOf(payload);
    const at = Date.parse(payload.timestamp ?? "") || undefined;
    const carry = mayWait(payload) ? asNextPrompt : undefined;
    const asContext = event?.type === "prompted" ? contextFrom(payload.hook_event_name) : undefined;
    return event && { event, folder: payload.cwd, at, transcript: payload.transcript_path, carry, asContext };
  },
  endingIn(raw) {
    const lines = raw.flatMap((line) => transcriptLine.safeParse(line).data ?? []);
    const model = lines.findLast((line) => line.model)?.model;
    const error = lines.find(({ type, content }) => type === "error" && content.startsWith("[API Error"));
    if (error) {
      const state = stateOf(error.content);
      const resetsAt = state === "limited" ? resetTimeIn(error.content, Date.now()) : undefined;
      return { model, event: { type: "failed", state, message: bounded(error.content), resetsAt } };
    }
    const isCancelled = lines.some(({ type, content }) => type === "info" && content === "Request cancelled.");
    return isCancelled ? { model, event: { type: "interrupted" } } : undefined;
  },
};

function mayWait({ transcript_path = "", session_id = "", prompt = "" }: GeminiPayload): boolean {
  return process.env[HOOK_MODE_VARIABLE] === "wait" && wasTypedAtItsPrompt(transcript_path, session_id, prompt);
}

/** It sends the reason to the model as the next prompt, and that prompt's own hook is the evidence. */
function asNextPrompt(outcome: WaitOutcome): HookResult {
  if (outcome.type !== "wake") return { exitCode: 0 };
  return { stdout: JSON.stringify({ decision: "block", reason: outcome.text }), exitCode: 0 };
}

function stateOf(error: string) {
  if (/"code": ?401\b|API_KEY_INVALID/.test(error)) return "needs-sign-in";
  return isSpentQuota(error) ? "limited" : "failed";
}

function eventOf(payload: GeminiPayload): RawTerminalEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { type: "started" };
    case "SessionEnd":
      return payload.reason === "exit" ? { type: "ended" } : undefined;
    case "PreCompress":
      // The automatic one fires before every model call, whether or not it compresses.
      return payload.trigger === "manual" ? { type: "compacted" } : undefined;
    case "BeforeAgent":
      return { type: "prompted", text: bounded(payload.prompt), byPerson: true };
    case "AfterAgent":
      return {
        type: "turn-ended",
        compactions: compactionsIn(payload.transcript_path ?? ""),
        message:
          payload.prompt_response === NO_RESPONSE
            ? ""
            : bounded(lastMessageOf(payload.transcript_path ?? "", payload.prompt_response ?? "")),
      };
    case "BeforeTool":
      return payload.tool_name === GEMINI_QUESTION_TOOL ? questionsShown(THE_QUESTIONS, payload.tool_input) : undefined;
    case "AfterTool":
      return {
        type: "tool-finished",
        ...editedBy(payload.mcp_context ? undefined : payload.tool_name, payload.tool_input),
        ...(payload.tool_name === GEMINI_QUESTION_TOOL ? THE_QUESTIONS : callOf(finishedFacts(payload))),
      };
    case "Notification": {
      const { type, title: _title, ...details } = payload.details ?? {};
      if (payload.notification_type !== "ToolPermission" || type === GEMINI_QUESTION_TOOL) return undefined;
      const call = callOf(shownFacts(payload));
      if (type !== "exit_plan_mode")
        return {
          ...permissionShown(call, textOf(details.toolName ?? type) || "a tool", details),
          replacesOthers: true,
        };
      const plan = { title: "Approve this plan?", body: "The plan is in the terminal." };
      return { type: "approval-shown", ...call, topic: "plan", ...plan, replacesOthers: true };
    }
    default:
      return undefined;
  }
}

/** Its notifications name no tool call, so one is known by the facts that its dialog and its result share. */
function callOf(facts: unknown[]) {
  return { thread: "", call: digest(JSON.stringify(facts)) };
}

function shownFacts({ cwd, details = {} }: GeminiPayload): unknown[] {
  const { type } = details;
  if (type === "exec") return [type, details.command];
  if (type === "edit") return [type, resolve(cwd, textOf(details.filePath))];
  if (type === "mcp") return [type, details.serverName, details.toolName];
  return type === "info" ? [type, details.title] : [type];
}

function finishedFacts({ cwd, tool_name: tool, tool_input: input = {}, mcp_context: mcp }: GeminiPayload): unknown[] {
  if (mcp) return ["mcp", mcp.server_name, mcp.tool_name];
  if (tool === "run_shell_command") return ["exec", input.command];
  if (tool === "replace" || tool === "write_file") return ["edit", resolve(cwd, textOf(input.file_path))];
  if (tool === "web_fetch") return ["info", "Confirm Web Fetch"];
  if (tool === "enter_plan_mode") return ["info", "Enter Plan Mode"];
  return tool === "activate_skill" ? ["info", `Activate Skill: ${textOf(input.name)}`] : [tool];
}
