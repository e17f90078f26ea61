import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MemoryItems } from "../../../src/overseer/memory/items";
import { compactionsIn } from "../../../src/overseer/terminals/clis/gemini-records";
import { scratchFolder } from "../../support/scratch";
import { startRemembering } from "./remembering";

describe("a memory's health", () => {
  const { inForce } = MemoryItems.prototype;
  afterEach(() => {
    MemoryItems.prototype.inForce = inForce;
  });

  it("tells the agent of a failed load each time and the person once, and delivers when it loads again", async () => {
    const { host, say, write } = await startRemembering();
    await write({ text: "Use tabs" });
    MemoryItems.prototype.inForce = () => assert.fail("A row is damaged.");
    for (const text of ["One", "Two"]) assert.match(await say(text), /could not be loaded.*The person says/s);
    const [card, ...others] = await host.inbox();
    assert.deepEqual([card.title, card.count, others], ["The memory of global could not be loaded", 1, []]);
    MemoryItems.prototype.inForce = inForce;
    assert.match(await say("Three"), /^# Memory.*\] Use tabs/s);
    assert.deepEqual(await host.inbox(), []);
  });
});

describe("Gemini's transcript", () => {
  it("shows a compaction wherever the context shrank", () => {
    const path = join(scratchFolder("chats"), "session.jsonl");
    const reply = (input: number) =>
      JSON.stringify({ id: "a", type: "gemini", content: "", tokens: { input, output: 1 } });
    writeFileSync(path, [9000, 80_000, 79_000, 20_000, 21_000, 90_000, 15_000].map(reply).join("\n"));
    assert.deepEqual([compactionsIn(path), compactionsIn(`${path}.gone`)], [2, undefined]);
  });
});
