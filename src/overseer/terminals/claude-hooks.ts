// This runs in the hook's own process, on every event, so it uses the small build of zod.
import * as z from "zod/mini";
import { digest } from "../base/ids";
import { LIMITS } from "../base/limits";
import { clipMiddle } from "../base/text";
import type { RawTerminalEvent, WaitOutcome } from "./events";

const text = z.optional(z.string());

export const claudePayload = z.object({
  hook_event_name: z.string(),
  cwd: z.string(),
  agent_id: text,
  source: text,
  reason: text,
  prompt: text,
  error: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: z.optional(z.record(z.string(), z.unknown())),
});
export type ClaudePayload = z.infer<typeof claudePayload>;

const questionsInput = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.optional(z.boolean()),
      options: z.array(z.object({ label: z.string(), description: text })),
    }),
  ),
});

const QUESTION_TOOL = "AskUserQuestion";
const PLAN_TOOL = "ExitPlanMode";
const FAILURE_STATES: Record<string, "limited" | "needs-sign-in"> = {
  rate_limit: "limited",
  billing_error: "limited",
  authentication_failed: "needs-sign-in",
};

const bounded = (content = "") => clipMiddle(content, LIMITS.capturedText);

/** Undefined for an event that changes nothing. */
export function claudeEvent(payload: ClaudePayload, env: NodeJS.ProcessEnv): RawTerminalEvent | undefined {
  const event = interactiveEvent(payload);
  if (!env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk")) return event;
  // Print mode and the SDK have nobody to answer, and a hook that waited would hang them. They are still sessions, so
  // that what they run acts as an agent.
  if (event?.type === "prompted") return { ...event, byPerson: false };
  return event?.type === "started" || event?.type === "ended" ? event : undefined;
}

function interactiveEvent(payload: ClaudePayload): RawTerminalEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return payload.source === "compact" ? undefined : { type: "started" };
    case "SessionEnd":
      // After these the same process starts another conversation.
      return payload.reason === "clear" || payload.reason === "resume" ? undefined : { type: "ended" };
    case "UserPromptSubmit": {
      const byPerson = (payload.source ?? "user") === "user" && !payload.prompt?.startsWith("<task-notification>");
      return { type: "prompted", text: bounded(payload.prompt), byPerson };
    }
    case "PostToolUse":
    case "PostToolUseFailure":
      return { type: "tool-finished", ...toolCallOf(payload) };
    case "Stop":
      return { type: "turn-ended", message: bounded(payload.last_assistant_message) };
    case "StopFailure": {
      const message = bounded(payload.last_assistant_message ?? payload.error);
      return { type: "failed", state: FAILURE_STATES[payload.error ?? ""] ?? "failed", message };
    }
    case "PermissionRequest":
      return dialogEvent(payload);
    default:
      return undefined;
  }
}

export function toolCallOf({ agent_id = "", tool_name = "", tool_input }: ClaudePayload) {
  // These two gain fields between the dialog and the result.
  const isInteractive = tool_name === QUESTION_TOOL || tool_name === PLAN_TOOL;
  return { thread: agent_id, call: digest(isInteractive ? tool_name : JSON.stringify([tool_name, tool_input])) };
}

function dialogEvent(payload: ClaudePayload): RawTerminalEvent {
  const { tool_name: tool = "a tool", tool_input: input = {} } = payload;
  const call = toolCallOf(payload);
  const asked = tool === QUESTION_TOOL ? questionsInput.safeParse(input).data : undefined;
  if (asked) {
    const questions = asked.questions.map(({ question, options, multiSelect = false }) => ({
      title: bounded(question),
      body: bounded(
        options.flatMap((each) => (each.description ? `- ${each.label}: ${each.description}` : [])).join("\n"),
      ),
      options: options.map((option) => option.label),
      multiple: multiSelect,
    }));
    return { type: "questions-shown", ...call, questions };
  }
  if (tool === PLAN_TOOL) {
    const body = typeof input.plan === "string" ? bounded(input.plan) : "The plan is in the terminal.";
    return { type: "approval-shown", ...call, topic: "plan", title: "Approve this plan?", body };
  }
  const target = [input.command, input.file_path, input.url].find((value) => typeof value === "string");
  const fields = Object.entries(input).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const title = bounded(target ? `Allow ${tool}: ${target}` : `Allow ${tool}?`);
  return { type: "approval-shown", ...call, topic: "permission", title, body: bounded(fields.join("\n")) };
}

export interface HookResult {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

/** Built from the hook's own payload, because the host's copy was scrubbed and cut. */
export function claudeResult(payload: ClaudePayload, outcome: WaitOutcome): HookResult {
  const decide = (decision: object) => ({
    stdout: JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } }),
    exitCode: 0,
  });
  switch (outcome.type) {
    case "wake":
      return { stderr: outcome.text, exitCode: 2 };
    case "deny":
      return decide({
        behavior: "deny",
        message: `The person declined.${outcome.words ? ` They say: ${outcome.words}` : ""}`,
      });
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
