import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { resetTimeIn } from "../../backends/reset-time";
import { digest } from "../../base/ids";
import type { RawTerminalEvent, WaitOutcome } from "../events";
import { KEYS_AFTER_SUBMIT, keysToSubmit } from "./claude-keys";
import { editedBy } from "./edits";
import { isMemoryCommand } from "./own-commands";
import {
  bounded,
  contextFrom,
  declined,
  fields,
  isUsageLimit,
  permissionShown,
  questionsInput,
  questionsShown,
  text,
} from "./payloads";
import type { HookResult, TerminalCli } from "./terminal-cli";

const claudePayload = z.object({
  hook_event_name: z.string(),
  cwd: z.string(),
  agent_id: text,
  model: z.catch(text, undefined),
  source: text,
  reason: text,
  prompt: text,
  error: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: fields,
});
type ClaudePayload = z.infer<typeof claudePayload>;

const QUESTION_TOOL = "AskUserQuestion";
const PLAN_TOOL = "ExitPlanMode";

export const claude: TerminalCli = {
  label: "Claude Code",
  takesAnswersTo: ["turn", "approval", "questions"],
  keys: { toSubmit: keysToSubmit, afterSubmit: KEYS_AFTER_SUBMIT },
  settleAtOnce(raw) {
    const payload = claudePayload.parse(raw);
    const { hook_event_name: hook, tool_name: tool, tool_input: input } = payload;
    const isOurs = hook === "PermissionRequest" && tool === "Bash" && isMemoryCommand(input?.command);
    return isOurs && !input?.dangerouslyDisableSandbox ? resultOf(payload, { type: "allow" }).stdout : undefined;
  },
  read(raw) {
    const payload = claudePayload.parse(raw);
    const isUnattended = process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk");
    const event = isUnattended ? unattended(eventOf(payload)) : eventOf(payload);
    // Claude ends this hook when the person cancels the dialog, which is the only sign that they did.
    const isDialog = payload.hook_event_name === "PermissionRequest";
    const ifEnded = isDialog ? ({ type: "dialog-cancelled", ...toolCallOf(payload) } as const) : undefined;
    const carry = (outcome: WaitOutcome) => resultOf(payload, outcome);
    const asContext = contextFrom(payload.hook_event_name);
    const statusFolder = resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "sessions");
    return event && { event, folder: payload.cwd, statusFolder, model: payload.model, ifEnded, carry, asContext };
  },
};

/**
 * Print mode and the SDK have nobody to answer, and a hook that waited would hang them. They are still sessions, so that
 * what they run acts as an agent.
 */
function unattended(event: RawTerminalEvent | undefined): RawTerminalEvent | undefined {
  if (event?.type === "prompted") return { ...event, byPerson: false };
  return event && ["started", "compacted", "ended"].includes(event.type) ? event : undefined;
}

function eventOf(payload: ClaudePayload): RawTerminalEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      if (payload.source !== "compact") return { type: "started" };
      return payload.agent_id ? undefined : { type: "compacted" };
    case "SessionEnd":
      // After these the same process starts another conversation.
      return payload.reason === "clear" || payload.reason === "resume" ? undefined : { type: "ended" };
    case "UserPromptSubmit": {
      const byPerson = (payload.source ?? "user") === "user" && !payload.prompt?.startsWith("<task-notification>");
      return { type: "prompted", text: bounded(payload.prompt), byPerson };
    }
    case "PostToolUse":
      return { type: "tool-finished", ...toolCallOf(payload), ...editedBy(payload.tool_name, payload.tool_input) };
    case "PostToolUseFailure":
      return { type: "tool-finished", ...toolCallOf(payload) };
    case "Stop":
      return { type: "turn-ended", message: bounded(payload.last_assistant_message) };
    case "StopFailure": {
      const message = bounded(payload.last_assistant_message ?? payload.error);
      const state = failureState(payload.error, message);
      return {
        type: "failed",
        state,
        message,
        resetsAt: state === "limited" ? resetTimeIn(message, Date.now()) : undefined,
      };
    }
    case "PermissionRequest":
      return dialogEvent(payload);
    default:
      return undefined;
  }
}

function failureState(error: string | undefined, message: string) {
  if (error === "authentication_failed") return "needs-sign-in";
  // It has one code for a rate limit and a usage limit.
  return error === "billing_error" || (error === "rate_limit" && isUsageLimit(message)) ? "limited" : "failed";
}

function toolCallOf({ agent_id = "", tool_name = "", tool_input }: ClaudePayload) {
  // These two gain fields between the dialog and the result.
  const isInteractive = tool_name === QUESTION_TOOL || tool_name === PLAN_TOOL;
  return { thread: agent_id, call: digest(isInteractive ? tool_name : JSON.stringify([tool_name, tool_input])) };
}

function dialogEvent(payload: ClaudePayload): RawTerminalEvent {
  const { tool_name: tool = "a tool", tool_input: input = {} } = payload;
  const call = toolCallOf(payload);
  const asked = tool === QUESTION_TOOL ? questionsShown(call, input) : undefined;
  if (asked) return asked;
  if (tool === PLAN_TOOL) {
    const body = typeof input.plan === "string" ? bounded(input.plan) : "The plan is in the terminal.";
    return { type: "approval-shown", ...call, topic: "plan", title: "Approve this plan?", body };
  }
  return permissionShown(call, tool, input);
}

/** Built from the hook's own payload, because the host's copy was scrubbed and cut. */
function resultOf(payload: ClaudePayload, outcome: WaitOutcome): HookResult {
  const decide = (decision: object) => ({
    stdout: JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } }),
    exitCode: 0,
  });
  switch (outcome.type) {
    case "wake":
      return { stderr: outcome.text, exitCode: 2 };
    case "deny":
      return decide({ behavior: "deny", message: declined(outcome.words) });
    case "allow": {
      if (payload.tool_name !== PLAN_TOOL) return decide({ behavior: "allow" });
      // Left to itself, an approved plan also switches on edits without asking, which the card did not offer.
      const updatedPermissions = [{ type: "setMode", mode: "default", destination: "session" }];
      return decide({ behavior: "allow", updatedInput: payload.tool_input, updatedPermissions });
    }
    case "answers": {
      const questions = questionsInput.safeParse(payload.tool_input).data?.questions ?? [];
      const answers = Object.fromEntries(questions.map(({ question }, index) => [question, outcome.answers[index]]));
      return decide({ behavior: "allow", updatedInput: { ...payload.tool_input, answers } });
    }
    default:
      return { exitCode: 0 };
  }
}
