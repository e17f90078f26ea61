import assert from "node:assert/strict";
import fc from "fast-check";
import { z } from "zod";
import { LIMITS } from "../../../src/overseer/base/limits";
import { TERMINAL_CLIS } from "../../../src/overseer/terminals/clis/catalog";
import { fitted } from "../../../src/overseer/terminals/clis/fitting";
import { CLI_NAMES } from "../../../src/overseer/terminals/clis/names";
import { terminalReport } from "../../../src/overseer/terminals/events";
import { runs, wildText } from "../../support/fuzz";
import { jsonSchemaOf } from "../../unit/api/bad-input";

const oneOf = (words: string) => fc.constantFrom(...words.split(" "));
const often = (usual, other) => fc.oneof({ arbitrary: usual, weight: 12 }, other);
const text = often(wildText, fc.constantFrom("x".repeat(300), "\x01".repeat(LIMITS.capturedText + 1)));
const number = fc.oneof(fc.nat(), fc.double({ noNaN: true, noDefaultInfinity: true }));
const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
const loose = (usual) => fc.oneof({ arbitrary: usual, weight: 3 }, junk);
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys });
const limit = fc
  .tuple(oneOf("resets at retry_in reset_after"), fc.bigInt(0n, 10n ** 20n), oneOf("h m s .5.5s pm :99am"))
  .map(([words, count, unit]) => `You have exhausted your daily quota, ${words.replace("_", " ")} ${count}${unit}`);

const options = fc.array(some({ label: text, description: text }, ["label"]), { maxLength: 11 });
const question = some({ question: text, multiSelect: fc.boolean(), custom: fc.boolean(), options }, ["question"]);
const questions = loose(fc.array(question, { maxLength: 12, size: "max" }));
const command = loose(
  fc.oneof(
    text,
    text.map((path) => `*** Begin Patch\n*** Add File: ${path}`),
  ),
);
const input = some({ questions, command, file_path: loose(text), plan: loose(text), name: loose(text) });
const tool = oneOf("Bash Edit AskUserQuestion ExitPlanMode request_user_input ask_user replace activate_skill");
const cwd = fc.constant("/project");
const common = { cwd, session_id: text, model: text, prompt: text, tool_name: tool, tool_input: input };
const hook = (names: string, fields: object) =>
  some({ hook_event_name: oneOf(names), ...common, ...fields }, ["hook_event_name", "cwd", "session_id", "tool_name"]);
const said = { agent_id: text, last_assistant_message: fc.oneof(text, limit), source: oneOf("compact user") };

/** Payloads of each CLI's own shape, with hostile values in them. */
const PAYLOADS = {
  claude: hook("SessionStart UserPromptSubmit PostToolUse Stop StopFailure PermissionRequest PermissionRequest", {
    ...said,
    error: oneOf("billing_error rate_limit other"),
  }),
  codex: hook("SessionStart UserPromptSubmit PreToolUse PostToolUse Stop PermissionRequest", said),
  gemini: hook("BeforeAgent AfterAgent BeforeTool AfterTool Notification", {
    timestamp: fc.oneof(text, fc.date({ noInvalidDate: true }).map(String)),
    prompt_response: text,
    notification_type: fc.constant("ToolPermission"),
    details: some({ type: loose(oneOf("exec edit mcp info")), filePath: loose(text), toolName: loose(text), command }),
  }),
  opencode: some(
    {
      type: oneOf("permission.asked question.asked question.replied edited chat.message session.status session.idle"),
      ...{ folder: cwd, at: number, thread: fc.oneof(fc.constant(""), text), main: text, id: text, text, questions },
      ...{ tool, args: input, metadata: input, patterns: fc.array(text), error: fc.record({ name: text }) },
      status: fc.record({ message: limit, next: number }),
    },
    ["type", "folder", "at", "thread"],
  ),
};

const TRANSCRIPT_LINE = fc.oneof(
  junk,
  fc.record({ type: oneOf("error info"), content: limit.map((each) => `[API Error: ${each}`), model: text }),
  fc.constant({ payload: { type: "task_complete", error: { message: "", codex_error_info: "usage_limit_exceeded" } } }),
  number.map((resets_at) => ({ payload: { rate_limits: { primary: { used_percent: 100, resets_at } } } })),
);

// The report's shape and bounds, without the scrubbing, which is slow.
const shapeOfReport = z.fromJSONSchema(jsonSchemaOf(terminalReport));

/** A hook drops a report that the host calls invalid, and the person would never see that dialog. */
function assertTaken(cli: string, { event, folder = "/project", at = 1, model, conversation }) {
  const body = JSON.stringify(fitted({ cli, pid: 1, folder, at, model, conversation, event } as never));
  assert.ok(Buffer.byteLength(body) <= LIMITS.requestBytes, "It is too large to send.");
  assert.equal(shapeOfReport.safeParse(JSON.parse(body)).error?.message, undefined);
}

describe("fuzzed hook payloads", () => {
  for (const cli of CLI_NAMES) {
    const { read, settleAtOnce, endingIn } = TERMINAL_CLIS[cli];

    it(`of ${cli} always become a report that the host takes`, () => {
      const events = new Set();
      const property = fc.property(PAYLOADS[cli], (payload) => {
        assert.equal(settleAtOnce?.(payload), undefined);
        const reading = read(payload);
        if (reading) assertTaken(cli, reading as never);
        events.add(reading?.event.type);
      });
      fc.assert(property, runs(150));
      for (const type of ["approval-shown", "tool-finished", "prompted"]) assert.ok(events.has(type), type);
    });

    it(`that are not ${cli}'s are refused by its schema`, () => {
      const property = fc.property(junk, (payload) => assert.throws(() => read(payload), z.core.$ZodError));
      fc.assert(property, runs(30));
    });

    if (!endingIn) continue;
    it(`from ${cli}'s transcript become a report that the host takes`, () => {
      const property = fc.property(fc.array(TRANSCRIPT_LINE), (lines) => {
        const ending = endingIn(lines);
        if (ending) assertTaken(cli, ending as never);
      });
      fc.assert(property, runs(50));
    });
  }
});
