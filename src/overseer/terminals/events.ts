import { z } from "zod";
import { capturedLine, capturedText, id, path, pid, time } from "../base/fields";
import { LIMITS } from "../base/limits";
import { evidenceOfJson } from "../inbox/tool-evidence";
import { CLI_NAMES } from "./clis/names";

/** `thread` is the subagent, or empty for the main conversation. `call` tells one tool call from another. */
const toolCall = { thread: z.string().max(LIMITS.name), call: id };
/**
 * Set when several main conversations share a session. Such a conversation's tool calls have this thread, and its
 * subagents' have `THREAD/SUBAGENT`.
 */
const turn = { thread: toolCall.thread.optional() };
/** Why a dialog cannot be answered from the inbox, though its CLI takes answers to others. */
const dialog = { ...toolCall, onlyInTerminal: z.enum(["unsafe", "undelivered"]).optional() };

/** What an agent CLI's hook can report, in words that are the same for every CLI. */
const terminalEvent = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("started") }),
  z.strictObject({ type: z.literal("compacted") }),
  z.strictObject({ type: z.literal("prompted"), ...turn, text: capturedText, byPerson: z.boolean() }),
  z.strictObject({
    type: z.literal("tool-finished"),
    ...toolCall,
    edited: z.array(path).max(LIMITS.editedFiles).optional(),
  }),
  z.strictObject({
    type: z.literal("turn-ended"),
    ...turn,
    message: capturedText,
    /** How often its context has shrunk so far, from a CLI that announces no compaction. */
    compactions: z.int().min(0).optional(),
  }),
  z.strictObject({
    type: z.literal("failed"),
    ...turn,
    /** `limited` is a usage limit, never a passing rate limit. */
    state: z.enum(["failed", "limited", "needs-sign-in"]),
    resetsAt: time.optional(),
    message: capturedText,
  }),
  z.strictObject({
    type: z.literal("approval-shown"),
    ...dialog,
    /** The CLI shows one at a time, so any earlier one is over. */
    replacesOthers: z.boolean().optional(),
    topic: z.enum(["permission", "plan"]),
    /** The tool's input as JSON. */
    input: z.string().max(LIMITS.capturedText).transform(evidenceOfJson).optional(),
    title: capturedLine(LIMITS.title),
    body: capturedText,
  }),
  z.strictObject({
    type: z.literal("questions-shown"),
    ...dialog,
    questions: z
      .array(
        z.strictObject({
          title: capturedLine(LIMITS.title),
          body: capturedText,
          options: z.array(capturedLine(LIMITS.option)).max(LIMITS.options),
          multiple: z.boolean(),
          /** The CLI would misread anything but one of the options. */
          optionsOnly: z.boolean().optional(),
        }),
      )
      .min(1)
      .max(LIMITS.options),
  }),
  z.strictObject({ type: z.literal("dialog-cancelled"), ...toolCall }),
  z.strictObject({ type: z.literal("interrupted"), ...turn }),
  /** Its process may go on with another. */
  z.strictObject({ type: z.literal("conversation-ended") }),
  z.strictObject({ type: z.literal("ended") }),
]);

export const terminalReport = z.strictObject({
  cli: z.enum(CLI_NAMES),
  /** The agent's process. A report that waited in the spool has its start too, as the pid may be another's by now. */
  pid,
  startedAt: id.optional(),
  /** The hook's own process, when it will stay to carry an answer back. */
  listener: pid.optional(),
  /** Set when the process may serve several conversations, each of which is then a session. */
  conversation: id.optional(),
  model: capturedLine(LIMITS.name).optional(),
  folder: path,
  /** Where the CLI keeps a status file for each of its processes. */
  statusFolder: path.optional(),
  at: time,
  /** When the host first heard a report that then waited for room on the disk. */
  heardAt: time.optional(),
  event: terminalEvent,
});

export type TerminalEvent = z.output<typeof terminalEvent>;
export type RawTerminalEvent = z.input<typeof terminalEvent>;
export type TerminalReport = z.output<typeof terminalReport>;
export type RawTerminalReport = z.input<typeof terminalReport>;

/** What a listening hook is to do. */
export const waitOutcome = z.discriminatedUnion("type", [
  z.object({ type: z.literal("keep-waiting") }),
  z.object({ type: z.literal("leave") }),
  z.object({ type: z.literal("wake"), text: z.string() }),
  z.object({ type: z.literal("allow") }),
  z.object({ type: z.literal("deny"), words: z.string().nullable() }),
  z.object({ type: z.literal("answers"), answers: z.array(z.string()) }),
]);
export type WaitOutcome = z.infer<typeof waitOutcome>;
