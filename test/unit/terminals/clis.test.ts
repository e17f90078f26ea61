import assert from "node:assert/strict";
import { TERMINAL_CLIS } from "../../../src/overseer/terminals/clis/catalog";
import { isUsageLimit } from "../../../src/overseer/terminals/clis/payloads";
import { hookEnvironment } from "../../../src/overseer/terminals/setup/catalog";
import { hookCommand } from "../../../src/overseer/terminals/setup/hook-setup";

describe("the agent CLIs' hooks", () => {
  it("tell a usage limit from a rate limit", () => {
    for (const message of ["You've hit your limit · resets 3pm", "You have exhausted your daily quota on this model."])
      assert.equal(isUsageLimit(message), true, message);
    for (const message of ["Rate limit reached for requests", "You've hit your rate limit", "Overloaded"])
      assert.equal(isUsageLimit(message), false, message);
  });

  it("take the end of Claude's limit from its words", () => {
    const last_assistant_message = "You've hit your weekly limit · resets Mar 17, 2040, 5pm (UTC)";
    const failure = { hook_event_name: "StopFailure", cwd: "/", error: "rate_limit", last_assistant_message };
    const { state, resetsAt } = TERMINAL_CLIS.claude.read(failure).event;
    assert.deepEqual([state, resetsAt], ["limited", new Date(2040, 2, 17, 17).getTime()]);
  });

  it("never take a subagent's turn for the agent's", () => {
    for (const type of ["chat.message", "session.idle"]) {
      const read = (thread: string) => TERMINAL_CLIS.opencode.read({ type, folder: "/", at: 1, thread, text: "Go" });
      assert.deepEqual([!!read(""), !!read("below")], [true, false]);
    }
    const prompt = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: "/", prompt: "Go" };
    assert.ok(TERMINAL_CLIS.codex.read(prompt));
    assert.equal(TERMINAL_CLIS.codex.read({ ...prompt, agent_id: "below" }), undefined);
  });

  it("take the end of Codex's limit from the window that is used up", () => {
    const rate_limits = {
      primary: { used_percent: 100, resets_at: 50 },
      secondary: { used_percent: 9, resets_at: 90 },
    };
    const error = { message: "Spent.", codex_error_info: "usage_limit_exceeded" };
    const { event } = TERMINAL_CLIS.codex.endingIn([
      { payload: { rate_limits } },
      { payload: { type: "task_complete", error } },
    ]);
    assert.deepEqual(event, { type: "failed", state: "limited", message: "Spent.", resetsAt: 50_000 });
  });

  it("join the person's own OpenCode configuration once, and leave one that cannot be read", () => {
    const merged = (value: string) =>
      hookEnvironment("/home", { OPENCODE_CONFIG_CONTENT: value }).OPENCODE_CONFIG_CONTENT;
    const once = merged('{"model": "a/b", "plugin": ["theirs"]}');
    assert.deepEqual(JSON.parse(once), {
      model: "a/b",
      plugin: ["theirs", "file:///home/opencode-plugin/overseer.mjs"],
    });
    assert.equal(merged(once), once);
    for (const value of ["{broken", "[]", '{"plugin": 1}']) assert.equal(merged(value), undefined);
  });

  it("quote the home for PowerShell", () => {
    assert.match(hookCommand("/it's $a", "gemini", "powershell"), /& '.it''s \$a.bin.overseer\.cmd' hook gemini/);
  });
});
