import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { wasTypedAtItsPrompt } from "../../../src/overseer/terminals/clis/gemini-records";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";
import { terminalAgent } from "./terminal-agent";

describe("Gemini's hook, which holds its screen while it waits,", () => {
  async function asking(script?) {
    const host = await startTestHost();
    if (script) await host.startOverseer(script);
    const agent = await terminalAgent(host, "gemini");
    const window = await host.joinWindow({ terminals: [agent.shell.pid] });
    return { host, agent, window, wait: await agent.endTurn("Which file?") };
  }

  for (const [when, act] of Object.entries({
    "the person looks": ({ window, agent }) => window.report({ lookingAt: agent.shell.pid }),
    "its window closes": ({ window }) => window.leave(),
    "everything is paused": ({ host }) => host.call("settings.set", { key: "paused", value: true }),
    "half an hour has passed": ({ host }) => host.jump(30 * 60_000),
  })) {
    it(`leaves when ${when}, and the card points to the terminal`, async () => {
      const scene = await asking();
      assert.equal((await scene.host.inbox())[0].answerable, true);
      await act(scene);
      assert.deepEqual(await scene.agent.listen(scene.wait), { type: "leave" });
      const [{ answerable, reason }] = await scene.host.inbox();
      assert.deepEqual([answerable, /Answer in its terminal/.test(reason)], [false, true]);
    });
  }

  it("carries an overseer's reply, labelled as such", async () => {
    const { agent, wait } = await asking(async (turn) => {
      const [card] = /card-\w+/.exec(turn.text) ?? [];
      if (card) await turn.tool("reply", { card, answer: "The first", reason: "It was asked for" });
    });
    assert.match((await agent.listen(wait)).text, /^\(card-\w+\) .*overseer[\s\S]*The first/i);
  });

  it("never waits in a run that has no screen", () => {
    const folder = scratchFolder("gemini");
    mkdirSync(join(folder, "chats"));
    const isTyped = (id: string, prompt: string) => wasTypedAtItsPrompt(join(folder, "chats", "a.jsonl"), id, prompt);
    assert.equal(isTyped("s", "Go"), false);
    writeFileSync(join(folder, "logs.json"), JSON.stringify([{ sessionId: "s", message: "Go" }]));
    assert.deepEqual([isTyped("s", "Go"), isTyped("other", "Go"), isTyped("s", "Resumed")], [true, false, false]);
  });
});
