import assert from "node:assert/strict";
import { eventually } from "../../support/eventually";
import type { Turn } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";

/** A host with one standing agent, named bot, that has taken its first turn. */
export async function withBot(settings: object = {}, script?: (turn: Turn) => unknown) {
  const host = await startTestHost({ env: { PATH: "/usr/bin:/bin" } });
  const bot = await host.startAgent("bot", script, { job: "Keep watch", ...settings });
  /** Waits for it to have finished this many turns, and no more, and gives the last one's prompt. */
  async function turn(count: number) {
    await eventually(() => assert.ok(bot.turns.length >= count));
    await host.agentIs("bot", "idle");
    assert.equal(bot.turns.length, count, bot.turns.at(-1).text);
    return bot.turns[count - 1].text;
  }
  const call = (tool: string, input: object = {}) => bot.turns.at(-1).tool(tool, input);
  async function use(tool: string, input: object = {}) {
    const { isError, text } = await call(tool, input);
    assert.equal(isError, false, text);
    await host.settle();
    return text === "Done." ? {} : JSON.parse(text);
  }
  const plans = async () => (await host.call("wakes.list", { agent: "bot" })).items;
  await turn(1);
  return { host, bot, turn, call, use, plans };
}
