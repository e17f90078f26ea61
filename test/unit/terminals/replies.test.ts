import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import type { CliName } from "../../../src/overseer/terminals/clis/names";
import { cardIn } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";
import { agentAt, idleProcess } from "./terminal-agent";

describe("an overseer's reply to an agent that takes only prompts", () => {
  async function watched(cli: CliName) {
    const host = await startTestHost();
    const agent = await agentAt(host, idleProcess().pid, undefined, cli);
    const overseer = await host.startOverseer((turn) =>
      turn.tool("reply", { card: cardIn(turn), answer: "Tabs", reason: "Style" }),
    );
    return { host, agent, overseer };
  }

  it("is labelled, counts as delivered when it comes back, and is not taken for the person's prompt", async () => {
    const { host, agent } = await watched("opencode");
    const outcome = await agent.listen(await agent.endTurn("Tabs or spaces?"));
    assert.ok(outcome.type === "wake");
    assert.match(outcome.text, /not from the person/);
    await agent.prompt(outcome.text);
    await host.advance(MINUTE_MS);
    const { state, subject } = await agent.session();
    assert.deepEqual([state, subject, await host.inbox()], ["working", null, []]);
  });

  it("is not asked for where nothing could carry it in", async () => {
    const { host, agent, overseer } = await watched("gemini");
    assert.equal(await agent.endTurn("Tabs or spaces?"), null);
    assert.match((await host.inbox())[0].reason, /Gemini CLI has no safe way/);
    assert.deepEqual(overseer.turns, []);
  });
});
