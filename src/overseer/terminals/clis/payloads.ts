// This folder runs in the hook's own process, on every event, so it uses the small build of zod.
import * as z from "zod/mini";
import { LIMITS } from "../../base/limits";
import { clipMiddle } from "../../base/text";
import type { RawTerminalEvent } from "../events";

export const text = z.optional(z.string());
export const fields = z.optional(z.record(z.string(), z.unknown()));

export const questionsInput = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.optional(z.boolean()),
      multiple: z.optional(z.boolean()),
      custom: z.optional(z.boolean()),
      options: z.nullish(z.array(z.object({ label: z.string(), description: text }))),
    }),
  ),
});

// A rate limit passes in a minute, and must not pause every agent on that model.
const USAGE_LIMIT =
  /usage[ _]?limit|hit your (?!rate)[\w -]{0,30}limit|(?:daily|weekly|monthly|session|hour) (?:quota|limit)|exhausted your|insufficient_quota|credit balance|out of (?:extra )?usage/i;

type Shown<Type> = Extract<RawTerminalEvent, { type: Type }>;

interface ToolCall {
  thread: string;
  call: string;
}

export const bounded = (content?: string | null) => clipMiddle(content ?? "", LIMITS.capturedText);

export function isUsageLimit(message: string): boolean {
  return USAGE_LIMIT.test(message);
}

export function declined(words: string | null): string {
  return `The person declined.${words ? ` They say: ${words}` : ""}`;
}

/** Undefined when the input is not that of a question tool. */
export function questionsShown(call: ToolCall, input: unknown): Shown<"questions-shown"> | undefined {
  const questions = questionsInput.safeParse(input).data?.questions.map((each) => {
    const options = (each.options ?? []).slice(0, LIMITS.options);
    const described = options.flatMap(({ label, description }) => (description ? `- ${label}: ${description}` : []));
    return {
      title: bounded(each.question),
      body: bounded(described.join("\n")),
      options: options.map((option) => option.label),
      multiple: each.multiSelect ?? each.multiple ?? false,
      ...(each.custom === false && { optionsOnly: true }),
    };
  });
  return questions && { type: "questions-shown", ...call, questions };
}

export function permissionShown(
  call: ToolCall,
  tool: string,
  input: Record<string, unknown> = {},
): Shown<"approval-shown"> {
  const targets = [input.command, input.file_path, input.filePath, input.url, input.target];
  const target = targets.find((value) => typeof value === "string");
  const lines = Object.entries(input).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const title = bounded(target ? `Allow ${tool}: ${target}` : `Allow ${tool}?`);
  const json = JSON.stringify(input);
  const whole = json.length <= LIMITS.capturedText && { input: json };
  return { type: "approval-shown", ...call, topic: "permission", title, body: bounded(lines.join("\n")), ...whole };
}

/** The output by which a hook of Claude Code, Codex or Gemini CLI adds to the conversation. */
export const contextFrom = (hookEventName: string) => (additionalContext: string) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });
