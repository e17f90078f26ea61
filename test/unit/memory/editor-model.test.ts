import assert from "node:assert/strict";
import { eventually } from "../../support/eventually";
import { startTestHost } from "../../support/test-host";

describe("memory on an editor's model", () => {
  it("returns whole once the oldest turns no longer fit", async () => {
    const host = await startTestHost();
    const { id: window } = await host.joinWindow();
    const agent = "global";
    const offer = () =>
      host.call("editorModels.offer", { window, models: [{ id: "a/b", name: "B", maxInputTokens: 12_000 }] });
    await offer();
    await host.call("agents.set", { agent, backend: "editor" });
    await host.call("memory.write", { agent, text: "Use tabs" });
    await host.call("agents.start", { agent });
    await eventually(async () => assert.ok((await host.call("editorModels.claim", { window })).isOfferWanted));
    await offer();

    /** Resolves to how often the model was shown the rule, and whether with this message. */
    async function say(text: string, reply = "Noted.") {
      await host.call("agents.send", { agent, text });
      const { id: request, messages } = await eventually(
        async () => (await host.call("editorModels.claim", { window })).requests[0] ?? assert.fail("No request."),
      );
      await host.call("editorModels.report", { request, event: { type: "text", text: reply } });
      await host.call("editorModels.report", {
        request,
        event: { type: "finished", calls: [], inputTokens: 1, outputTokens: 1 },
      });
      await host.overseerIs("idle");
      const shown = messages.map((message) => JSON.stringify(message).includes("] Use tabs"));
      return [shown.filter(Boolean).length, shown.at(-1)];
    }
    assert.deepEqual(await say("One"), [1, true]);
    assert.deepEqual(await say("Two", "word ".repeat(5000)), [1, false]);
    assert.deepEqual(await say("Three"), [1, true]);
  });
});
