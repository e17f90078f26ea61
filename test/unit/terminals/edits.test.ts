import assert from "node:assert/strict";
import { TERMINAL_CLIS } from "../../../src/overseer/terminals/clis/catalog";

const PATCH = "*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n@@\n+*** Add File: c.js\n*** End Patch";
const fromHook = (hook: string, tool: string, input: object) => ({
  hook_event_name: hook,
  session_id: "one",
  cwd: "/shop",
  tool_name: tool,
  tool_input: input,
});
const fromPlugin = (tool: string, args: object) => ({
  type: "edited",
  folder: "/shop",
  at: 1,
  thread: "",
  id: "call",
  tool,
  args,
});

describe("the files that a tool call edited", () => {
  for (const [cli, what, payload, edited] of [
    ["claude", "an edit", fromHook("PostToolUse", "Edit", { file_path: "/shop/a.js" }), ["/shop/a.js"]],
    ["claude", "a failed edit", fromHook("PostToolUseFailure", "Edit", { file_path: "/shop/a.js" }), undefined],
    ["claude", "a read", fromHook("PostToolUse", "Read", { file_path: "/shop/a.js" }), undefined],
    ["codex", "a patch", fromHook("PostToolUse", "apply_patch", { command: PATCH }), ["a.js", "b.js"]],
    ["codex", "a command", fromHook("PostToolUse", "Bash", { command: "touch a.js" }), undefined],
    ["gemini", "a replacement", fromHook("AfterTool", "replace", { file_path: "a.js" }), ["a.js"]],
    ["opencode", "a write", fromPlugin("write", { filePath: "/shop/a.js" }), ["/shop/a.js"]],
    ["opencode", "a patch", fromPlugin("apply_patch", { patchText: PATCH }), ["a.js", "b.js"]],
  ] as const) {
    it(`are ${edited ?? "none"} for ${what} of ${cli}`, () => {
      const event = TERMINAL_CLIS[cli].read(payload)?.event;
      assert.deepEqual([event?.type, event?.edited], ["tool-finished", edited]);
    });
  }
});
