import assert from "node:assert/strict";
import { prepareClaude } from "../rig/claude";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { startTestHost } from "../support/test-host";

const PATIENCE_MS = 60_000;

describe("provider trouble on the real Claude ACP agent", () => {
  let model: Awaited<ReturnType<typeof startScriptedModel>>;
  after(() => model?.stop());

  it("is retried after 1 and then 5 minutes in the same conversation, with nothing lost and no card", async () => {
    model = await startScriptedModel(() => "I will remember teal.");
    const host = await startTestHost({ env: (await prepareClaude({ modelUrl: model.url, folders: [] })).wholeEnv });
    const soon = (check: () => unknown) => eventually(check, PATIENCE_MS);
    const says = (text: string) =>
      soon(async () => {
        const { items } = await host.call("agents.messages", { agent: "global" });
        assert.ok(items.some((message) => message.sender === "agent" && message.text === text));
      });
    await host.call("agents.start", { agent: "global" });
    await host.call("agents.send", { agent: "global", text: "My colour is teal" });
    await says("I will remember teal.");

    model.script = () => ({ status: 529, type: "overloaded_error", message: "Overloaded" });
    await host.call("agents.send", { agent: "global", text: "What is my colour?" });
    for (const gapMs of [60_000, 300_000]) {
      await soon(async () => {
        const [{ state, retryAt }] = (await host.call("agents.list", {})).items;
        assert.deepEqual([state, retryAt], ["stalled", host.clock.now() + gapMs]);
      });
      if (gapMs > 60_000) model.script = () => "Teal.";
      await host.advance(gapMs);
    }

    await says("Teal.");
    const { messages, lastUserText } = model.requests.at(-1);
    assert.match(lastUserText, /What is my colour\?/);
    assert.ok(messages.some(({ role, text }) => role === "assistant" && text.includes("I will remember teal.")));
    assert.deepEqual(await host.inbox(), []);
  });
});
