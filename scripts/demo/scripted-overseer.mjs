// The demo's backend: an ACP agent that follows a script where a real one would ask a model.
import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { connectTools } from "./mcp-tools.mjs";
import { QUESTIONS } from "./questions.mjs";
import { Stage } from "./stage.mjs";

const OFF_SCRIPT = {
  tool: "escalate",
  input: { reason: "The demo's overseer is a script, and has no line for this." },
};

const stage = Stage.inherited();
let tools;

async function open({ sessionId = randomUUID(), mcpServers: [{ command, args, env }] }) {
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  tools = await connectTools("demo-overseer", { command, args, env: variables });
  return { sessionId };
}

function chatAnswer(sessions) {
  return [
    "I am the demo's scripted overseer, so I cannot understand you. A real one would answer in its own words, and " +
      "follow what you tell it. This is what I am watching now:",
    sessions.map(({ name, state }) => `- **${name}** (${state})`).join("\n"),
  ].join("\n\n");
}

async function takeTurn({ params: { sessionId, prompt }, client }) {
  const update = (update) => client.notify("session/update", { sessionId, update });
  const text = prompt.map((block) => block.text ?? "").join("");
  await stage.pause(2);
  const { sessions, questions } = await tools.call("brief");
  for (const { card, question } of questions.filter((each) => text.includes(each.card))) {
    const { tool, input } = Object.values(QUESTIONS).find((each) => each.text === question) ?? OFF_SCRIPT;
    await update({ sessionUpdate: "tool_call", toolCallId: randomUUID(), title: tool });
    // It is refused if the person got there first, and a card that is left unsettled goes to them anyway.
    await tools.call(tool, { card, ...input }).catch((error) => console.error(error.message));
  }
  if (/^The person says:/m.test(text)) {
    await update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: chatAnswer(sessions) } });
  }
  return { stopReason: "end_turn" };
}

process.stdin.on("end", () => process.exit());
acp
  .agent({ name: "demo-script" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { sessionCapabilities: { resume: {}, systemPrompt: {} } },
  }))
  .onRequest("session/new", ({ params }) => open(params))
  .onRequest("session/resume", ({ params }) => open(params))
  .onRequest("session/prompt", takeTurn)
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
