import { setTimeout as delay } from "node:timers/promises";
import { connectTools } from "./mcp-tools.mjs";
import { QUESTIONS, wordsOfReply } from "./questions.mjs";
import { CLI } from "./stage.mjs";

const POLL_GAP_MS = 500;

/** The fleet's second member. Like an editor's own agent, it has no hooks and is known only by its MCP calls. */
export async function runMcpAgent({ stage, workspace, env, signal }) {
  await stage.waitFor("permission-settled", signal);
  const server = { command: process.execPath, args: [CLI, "mcp"], cwd: workspace, env };
  const tools = await connectTools("demo-writer", server);

  /** There is no host while the window is closed, so it keeps trying. */
  async function call(name, input) {
    for (;;) {
      try {
        return await tools.call(name, input, signal);
      } catch {
        await delay(POLL_GAP_MS, undefined, { signal });
      }
    }
  }

  async function outcomeOf(card) {
    for (;;) {
      await delay(POLL_GAP_MS, undefined, { signal });
      const [question] = (await call("answers", { card })).questions;
      if (question.status !== "open") return question;
    }
  }

  try {
    const { card } = await call("ask", { question: QUESTIONS.changelog.text, options: ["Yes", "No"] });
    const { answer, answeredBy } = await outcomeOf(card);
    await stage.pause(4, signal);
    const outcome = answer ? `The ${answeredBy} answered: ${wordsOfReply(answer)}` : "Nobody answered.";
    await call("send", {
      title: "Demo report: the changelog's order is settled",
      text: `I am a script that calls Overseer's MCP tools. I asked how to order the changelog. ${outcome}`,
    });
    stage.give("reported");
  } finally {
    await tools.close();
  }
}
