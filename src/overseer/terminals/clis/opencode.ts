import * as z from "zod/mini";
import type { RawTerminalEvent, WaitOutcome } from "../events";
import { editedBy } from "./edits";
import {
  bounded,
  declined,
  fields,
  isUsageLimit,
  permissionShown,
  questionsInput,
  questionsShown,
  text,
} from "./payloads";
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
  /** The main conversation that it belongs to. One process may run several. */
  main: text,
  /** The dialog still shows, after an answer to it failed. */
  undelivered: z.optional(z.boolean()),
  model: text,
  text,
  error: z.optional(failure),
  id: text,
  requestID: text,
  permission: text,
  tool: z.catch(text, undefined),
  args: fields,
  patterns: z.optional(z.array(z.string())),
  metadata: fields,
  questions: z.optional(z.unknown()),
  status: z.optional(z.object({ message: text, next: number })),
});
type OpenCodePayload = z.infer<typeof openCodePayload>;
type TurnEvent = Extract<RawTerminalEvent, { type: "prompted" | "turn-ended" | "failed" | "interrupted" }>;

export const openCode: TerminalCli = {
  label: "OpenCode",
  takesAnswersTo: ["turn", "approval", "questions"],
  confirmsDialogs: true,
  read(raw) {
    const payload = openCodePayload.parse(raw);
    const { folder, at, model } = payload;
    const event = eventOf(payload);
    const carry = (outcome: WaitOutcome) => ({ stdout: JSON.stringify(bodyOf(outcome, payload)), exitCode: 0 });
    // Only these two are heard out by the plugin.
    const asContext = ["chat.message", "session.compacted"].includes(payload.type) ? JSON.stringify : undefined;
    return event && { event, folder, at, model, receipt: "\n", carry, asContext };
  },
};

function eventOf(payload: OpenCodePayload): RawTerminalEvent | undefined {
  const thread = [payload.main, payload.thread].filter(Boolean).join("/");
  const call = { thread, call: payload.requestID ?? payload.id ?? "" };
  const onlyInTerminal = payload.undelivered ? "undelivered" : undefined;
  switch (payload.type) {
    case "permission.asked": {
      const input = { target: payload.patterns?.join(", "), ...payload.metadata };
      return { ...permissionShown(call, payload.permission ?? "a tool", input), onlyInTerminal };
    }
    case "question.asked": {
      const shown = questionsShown(call, payload);
      const isUnsafe = shown?.questions.some((each) => each.optionsOnly && (each.multiple || !each.options.length));
      return shown && { ...shown, onlyInTerminal: onlyInTerminal ?? (isUnsafe ? "unsafe" : undefined) };
    }
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return { type: "tool-finished", ...call };
    case "edited":
      return { type: "tool-finished", ...call, ...editedBy(payload.tool, payload.args) };
    case "session.compacted":
      return payload.thread ? undefined : { type: "compacted" };
    case "loaded":
      return { type: "started" };
    default: {
      const event = payload.thread ? undefined : turnEventOf(payload);
      return event && { ...event, thread };
    }
  }
}

function turnEventOf({ type, text, error, status }: OpenCodePayload): TurnEvent | undefined {
  switch (type) {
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

function failureEvent({ name, data = {} }: z.infer<typeof failure>): TurnEvent {
  if (name === "MessageAbortedError") return { type: "interrupted" };
  const message = bounded(data.message ?? name);
  if (name === "ProviderAuthError" || data.statusCode === 401)
    return { type: "failed", state: "needs-sign-in", message };
  return { type: "failed", state: isUsageLimit(`${message} ${data.responseBody}`) ? "limited" : "failed", message };
}

/** The body of the request that the plugin is to make. False for an answer that must not go in. */
function bodyOf(outcome: WaitOutcome, payload: OpenCodePayload): object | false | null {
  switch (outcome.type) {
    case "wake":
      return { parts: [{ type: "text", text: outcome.text }] };
    case "allow":
      return { reply: "once" };
    case "deny":
      return { reply: "reject", message: declined(outcome.words) };
    case "answers": {
      // Anything but the exact label "No" approves a plan, and a card may have tidied a label.
      const isExact = questionsInput
        .parse(payload)
        .questions.every(
          ({ custom, options }, index) =>
            custom !== false || options?.some(({ label }) => label === outcome.answers[index]),
        );
      return isExact && { answers: outcome.answers.map((answer) => [answer]) };
    }
    default:
      return null;
  }
}
