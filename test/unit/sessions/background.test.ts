import assert from "node:assert/strict";
import { leftRunning } from "../../../src/overseer/sessions/background";

describe("what a run left running", () => {
  it("is its commands' processes, attached or not, and never the backend's own helpers", () => {
    const row = (name: string, pid: number, parentPid: number, groupId: number) => ({
      name,
      pid,
      parentPid,
      groupId,
      startedAt: `boot:${pid}`,
      zombie: false,
    });
    const own = [row("adapter", 10, 1, 10), row("cli", 11, 10, 10), row("npx", 12, 11, 12)];
    const later = [
      row("language server", 20, 11, 10),
      row("mcp server", 21, 12, 12),
      row("held task", 22, 11, 22),
      row("orphan", 23, 1, 23),
      row("orphan in the backend's group", 24, 1, 10),
    ];
    assert.deepEqual(
      leftRunning([...own, ...later], own).map(({ name, isAttached }) => [name, isAttached]),
      [
        ["held task", true],
        ["orphan", false],
        ["orphan in the backend's group", false],
      ],
    );
  });
});
