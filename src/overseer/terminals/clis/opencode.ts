import * as z from "zod/mini";
import type { RawTerminalEvent, WaitOutcome } from "../events";
import { bounded, declined, fields, isUsageLimit, permissionShown, questionsShown, text } from "./payloads";
import type { TerminalCli } from "./terminal-cli";

const number = z.optional(z.number());
const failure = z.object({
  name: z.string(),
  data: z.optional(z.object({ message: text, statusCode: number, responseBody: text })),
});

/** What our plugin sends: one of OpenCode's events, with what it looked up. */
const openCodePayload = z.object({
  type: z.string(),
  folder: z.string(),
  at: z.number(),
  /** A subagent's conversation, or empty for the main one. */
  thread: z.string(),
  model: text,
  text,
  error: z.optional(failure),
  id: text,
  requestID: text,
  permission: text,
  patterns: z.optional(z.array(z.string())),
  metadata: fields,
  questions: z.optional(z.unknown()),
  status: z.optional(z.object({ message: text, next: number })),
});
type OpenCodePayload = z.infer<typeof openCodePayload>;

export const openCode: TerminalCli = {
  label: "OpenCode",
  takesAnswersTo: ["turn", "approval", "questions"],
  read(raw) {
    const payload = openCodePayload.parse(raw);
    const { folder, at, model } = payload;
    const event = eventOf(payload);
    const carry = (outcome: WaitOutcome) => ({ stdout: JSON.stringify(bodyOf(outcome)), exitCode: 0 });
    return event && { event, folder, at, model, receipt: "\n", carry };
  },
};

function eventOf(payload: OpenCodePayload): RawTerminalEvent | undefined {
  const call = { thread: payload.thread, call: payload.requestID ?? payload.id ?? "" };
  switch (payload.type) {
    case "permission.asked": {
      const input = { target: payload.patterns?.join(", "), ...payload.metadata };
      return permissionShown(call, payload.permission ?? "a tool", input);
    }
    case "question.asked":
      return questionsShown(call, payload);
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return { type: "tool-finished", ...call };
    default:
      return payload.thread ? undefined : turnEventOf(payload);
  }
}

function turnEventOf({ type, text, error, status }: OpenCodePayload): RawTerminalEvent | undefined {
  switch (type) {
    case "loaded":
      return { type: "started" };
    case "chat.message":
      return { type: "prompted", text: bounded(text), byPerson: !!text };
    case "recovered":
      return { type: "prompted", text: "", byPerson: false };
    case "session.status":
      // It sits out a usage limit as one more retry, without ending the turn.
      return status?.message && isUsageLimit(status.message)
        ? { type: "failed", state: "limited", message: bounded(status.message), resetsAt: status.next }
        : undefined;
    case "session.idle":
      return error ? failureEvent(error) : { type: "turn-ended", message: bounded(text) };
    default:
      return undefined;
  }
}

function failureEvent({ name, data = {} }: z.infer<typeof failure>): RawTerminalEvent {
  if (name === "MessageAbortedError") return { type: "interrupted" };
  const message = bounded(data.message ?? name);
  if (name === "ProviderAuthError" || data.statusCode === 401)
    return { type: "failed", state: "needs-sign-in", message };
  return { type: "failed", state: isUsageLimit(`${message} ${data.responseBody}`) ? "limited" : "failed", message };
}

/** The body of the request that the plugin is to make. */
function bodyOf(outcome: WaitOutcome): object | null {
  switch (outcome.type) {
    case "wake":
      return { parts: [{ type: "text", text: outcome.text }] };
    case "allow":
      return { reply: "once" };
    case "deny":
      return { reply: "reject", message: declined(outcome.words) };
    case "answers":
      return { answers: outcome.answers.map((answer) => [answer]) };
    default:
      return null;
  }
}
