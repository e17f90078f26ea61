import assert from "node:assert/strict";
import { AcpSession } from "../../../src/overseer/backends/acp-session";
import { requireKnownBackend } from "../../../src/overseer/backends/catalog";
import { takeTurn } from "../../rig/runs";
import { eventually } from "../../support/eventually";
import { FakeClock } from "../../support/fake-clock";

const END = { result: { stopReason: "end_turn" } };
const update = (update) => ({ method: "session/update", params: { sessionId: "s", update } });
const cost = (amount, currency = "USD") =>
  update({ sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency } });
const failing = (code, data?, message = "No.") => ({ error: { code, message, data } });

/** A session whose backend is a table of answers. `turn` sends the messages given, the last being the prompt's answer. */
async function openSession(name, changes = {}, answers = {}) {
  const backend = requireKnownBackend(name, { mine: { command: "mine" } });
  const request = {
    cwd: "/work",
    briefing: "",
    model: null,
    readOnly: false,
    resume: null,
    costSoFarUsd: 0,
    mcp: null,
    ...changes,
  };
  const clock = new FakeClock(new Date(2030, 0, 7, 9).getTime());
  const quirks = (await backend.quirks?.({ request, env: {}, clock, filesFolder: "/files" })) ?? {};
  const table = {
    initialize: [{ result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } }],
    "session/new": [{ result: { sessionId: "s" } }],
    ...answers,
  };
  const sent = [];
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const emit = (message) => writer.write({ jsonrpc: "2.0", ...message });
  async function send(message) {
    sent.push(message);
    if (!message.method || message.id === undefined) return;
    for (const each of table[message.method] ?? [{ result: {} }]) {
      await emit(each.method ? each : { id: message.id, ...each });
    }
  }
  const session = new AcpSession(backend, quirks, request, { messages: readable, send, restartLimits() {} });
  const opened = await session.open();
  function turn(messages, choose?) {
    table["session/prompt"] = messages;
    return takeTurn(session, "Go", choose);
  }
  return { session, opened, turn, sent };
}

describe("a turn's cost", () => {
  const cases = [
    ["is the rise of the running cost", "mine", {}, [[1], [1.5, 3]], [1, 2]],
    ["leaves out what a loaded conversation had cost", "mine", { resume: "s", costSoFarUsd: 5 }, [[5.25]], [0.25]],
    ["is whole in a fresh conversation", "mine", { costSoFarUsd: 5 }, [[6]], [6]],
    ["is whole when the running cost starts again", "mine", { resume: "s", costSoFarUsd: 5 }, [[1], [3]], [1, 2]],
    ["is not counted twice after a report of nothing", "mine", {}, [[2], [0], [3]], [2, 0, 1]],
    ["is unknown when none is reported", "mine", {}, [[], [1], []], [null, 1, null]],
  ];
  for (const [behaviour, name, request, reports, expected] of cases) {
    it(behaviour, async () => {
      const { turn } = await openSession(name, request);
      const costs = [];
      for (const amounts of reports)
        costs.push((await turn([...amounts.map((each) => cost(each)), END])).usage[0].costUsd);
      assert.deepEqual(costs, expected);
    });
  }

  it("is unknown in another currency", async () => {
    const { turn } = await openSession("mine");
    assert.equal((await turn([cost(3, "EUR"), END])).usage[0].costUsd, null);
  });
});

describe("a turn's tokens", () => {
  const usage = {
    totalTokens: 0,
    inputTokens: 100,
    outputTokens: 10,
    cachedReadTokens: 60,
    cachedWriteTokens: 5,
    thoughtTokens: 2,
  };
  const cases = [
    ["count a write to the cache as input", "mine", usage, [105, 10, 60]],
    ["do not count Gemini's cached input twice", "gemini", usage, [40, 12, 60]],
    [
      "are none where the counts make no sense",
      "mine",
      { ...usage, inputTokens: -1, outputTokens: "many" },
      [5, 0, 60],
    ],
  ];
  for (const [behaviour, name, usage, [inputTokens, outputTokens, cachedTokens]] of cases) {
    it(behaviour, async () => {
      const { turn } = await openSession(name);
      const seen = await turn([{ result: { stopReason: "end_turn", usage } }]);
      assert.deepEqual(seen.usage, [{ inputTokens, outputTokens, cachedTokens, costUsd: null }]);
    });
  }
});

describe("a failed turn", () => {
  const codexFailure = (category, actions, title = "No.") => ({
    result: { stopReason: "end_turn", _meta: { jetbrains: { air: { sessionFailure: { category, actions, title } } } } },
  });
  const claudeLimit = (status, resetAt) => ({
    method: "_claude/sdkMessage",
    params: {
      message: { type: "rate_limit_event", rate_limit_info: { status, resetsAt: resetAt / 1000 || undefined } },
    },
  });
  const rateLimit = failing(-32603, { errorKind: "rate_limit" });
  const evening = new Date(2030, 0, 7, 17, 46).getTime();
  const badKey = JSON.stringify({ error: { details: [{ reason: "API_KEY_INVALID" }] } });
  const cases = [
    ["the protocol's code for signing in", "mine", [failing(-32000)], "sign-in"],
    [
      "words about signing in and limits",
      "mine",
      [failing(-32603, undefined, "401 Not logged in, usage limit")],
      "other",
    ],
    ["an HTTP status as its code", "mine", [failing(529)], "provider"],
    ["Claude's spent subscription", "claude", [claudeLimit("rejected", evening), rateLimit], "limit", evening],
    ["Claude's rate limit after a warning", "claude", [claudeLimit("allowed_warning", evening), rateLimit], "provider"],
    ["Claude's rate limit after the reset", "claude", [claudeLimit("rejected", 1000), rateLimit], "provider"],
    [
      "Codex's quota that resets today",
      "codex",
      [codexFailure("limit", [], "Try again at 5:46 PM.")],
      "limit",
      evening,
    ],
    [
      "Claude's spent subscription, with its reset only in words",
      "claude",
      [
        claudeLimit("rejected", 0),
        failing(-32603, { errorKind: "rate_limit" }, "You've hit your limit · resets 5:46pm"),
      ],
      "limit",
      evening,
    ],
    ["Codex's quota with no time", "codex", [codexFailure("limit", [])], "limit"],
    ["Codex's full context", "codex", [codexFailure("limit", ["new_session"])], "other"],
    ["Gemini's code for a bad key", "gemini", [failing(400, undefined, badKey)], "sign-in"],
  ];
  for (const [cause, name, messages, kind, resetAt] of cases) {
    it(`is of the kind "${kind}" for ${cause}`, async () => {
      const { failure, usage } = await (await openSession(name)).turn(messages);
      assert.deepEqual([failure.kind, failure.resetAt, usage.length], [kind, resetAt, 1]);
    });
  }
});

describe("opening a session", () => {
  const options = [{ group: "g", name: "Group", options: [{ value: "small", name: "Small" }] }];
  const configOptions = [{ id: "m", name: "Model", type: "select", category: "model", currentValue: "small", options }];
  const offering = { "session/new": [{ result: { sessionId: "s", configOptions } }] };

  it("lists grouped models, and the one in use", async () => {
    const { opened } = await openSession("mine", {}, offering);
    assert.deepEqual([opened.models, opened.model], [[{ id: "small", name: "Small" }], "small"]);
  });

  it("says what to do about a model that is refused, or cannot be chosen", async () => {
    const refusing = { ...offering, "session/set_config_option": [failing(-32602)] };
    await assert.rejects(openSession("mine", { model: "huge" }, refusing), /has no model "huge".*overseer models/);
    await assert.rejects(openSession("mine", { model: "huge" }), /offers no choice of model/);
  });

  it("starts afresh when the conversation is lost, and not when the provider is in trouble", async () => {
    const { opened } = await openSession("mine", { resume: "old" }, { "session/load": [failing(-32002)] });
    assert.deepEqual([opened.id, opened.resumed], ["s", false]);
    await assert.rejects(openSession("mine", { resume: "old" }, { "session/load": [failing(503)] }), {
      kind: "provider",
    });
  });
});

describe("a permission request", () => {
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
  const inputSchema = { properties: { question: {}, options: {} }, required: ["question"] };
  const served = { listOwnTools: async () => [{ name: "ask", inputSchema }] };
  const approval = { is_mcp_tool_approval: true };

  /** Resolves to what the person was shown, and what the backend was told. The person picks the first option. */
  async function ask(name, request, toolCall, { _meta, cancel } = {}) {
    const { session, turn, sent } = await openSession(name, request);
    const shown = [];
    const params = { sessionId: "s", toolCall: { toolCallId: "t" }, options, _meta };
    const announcement = update({ sessionUpdate: "tool_call", toolCallId: "t", title: "Do it", ...toolCall });
    void turn([announcement, { id: "p", method: "session/request_permission", params }], ({ title }) => {
      shown.push(title);
      return cancel ? new Promise(() => session.cancel()) : 0;
    });
    const { outcome } = await eventually(() => sent.find(({ id }) => id === "p").result);
    return [shown, outcome.optionId ?? outcome.outcome];
  }

  const cases = [
    [
      "takes its title from the tool call",
      ["mine", {}, { locations: [{ path: "/work/a.ts" }] }],
      ["Do it: /work/a.ts"],
      "allow_always",
    ],
    ["never offers the choice that makes Claude write in the folder", ["claude", {}, {}], ["Do it"], "allow_once"],
    ["is refused unasked when a reader would edit", ["mine", { readOnly: true }, { kind: "edit" }], [], "reject_once"],
    [
      "goes to the person when a reader would read",
      ["mine", { readOnly: true }, { kind: "read" }],
      ["Do it"],
      "allow_always",
    ],
    [
      "is granted for our own tool",
      ["codex", {}, { rawInput: { server: "overseer" } }, { _meta: approval }],
      [],
      "allow_once",
    ],
    [
      "is not granted for another server's",
      ["codex", {}, { rawInput: { server: "x" } }, { _meta: approval }],
      ["Do it"],
      "allow_always",
    ],
    [
      "is not granted for a call that merely names us",
      ["codex", {}, { rawInput: { server: "overseer" } }],
      ["Do it"],
      "allow_always",
    ],
    ...["mcp__overseer__ask", "overseer_ask", "ask (overseer MCP Server)"].map((title) => [
      `is granted for a custom backend's ${title}`,
      ["mine", served, { title, rawInput: { question: "Which?" } }],
      [],
      "allow_once",
    ]),
    ...Object.entries({
      "a command that is titled as our tool": { kind: "execute" },
      "another tool's input": { rawInput: { question: "Which?", command: "make" } },
      "an input that lacks what ours needs": { rawInput: {} },
      "no input": { rawInput: undefined },
      "a title that only starts as ours": { title: "overseer_ask; make" },
      "a server whose name starts as ours": { title: "overseer_two_ask" },
    }).map(([what, change]) => {
      const call = { title: "overseer_ask", rawInput: { question: "Which?" }, ...change };
      return [`goes to the person for ${what}`, ["mine", served, call], [call.title], "allow_always"];
    }),
    ["is withdrawn when the turn is cancelled", ["mine", {}, {}, { cancel: true }], ["Do it"], "cancelled"],
  ];
  for (const [behaviour, question, shown, answer] of cases) {
    it(behaviour, async () => assert.deepEqual(await ask(...question), [shown, answer]));
  }
});
