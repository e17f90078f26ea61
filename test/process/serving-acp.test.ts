import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { LIMITS } from "../../src/overseer/base/limits";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { startScriptedAgent } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";

describe("overseer acp, with the SDK's client", () => {
  let host: TestHost;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;
  let fleet: ReturnType<typeof scratchHome>;

  async function connect(...args: string[]) {
    const { child, closed } = fleet.start(["acp", ...args]);
    const updates: acp.SessionUpdate[] = [];
    const asked: acp.RequestPermissionRequest[] = [];
    const output = Readable.toWeb(
      child.stdout.compose(async function* (text) {
        for await (const part of text) yield Buffer.from(part);
      }),
    );
    const { agent: server } = acp
      .client({ name: "editor" })
      .onNotification("session/update", ({ params }) => void updates.push(params.update))
      .onRequest("session/request_permission", ({ params }) => {
        asked.push(params);
        const { optionId } = params.options.find(({ kind }) => kind === "allow_once");
        return { outcome: { outcome: "selected", optionId } };
      })
      .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), output));
    await server.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
    const textOf = (kind: string) =>
      updates.flatMap((it) => (it.sessionUpdate === kind ? it.content.text : [])).join("");
    return {
      ...{ server, updates, asked, textOf },
      said: () => textOf("agent_message_chunk"),
      async newThread() {
        const { sessionId } = await server.request("session/new", { cwd: fleet.userHome, mcpServers: [] });
        const prompt = async (text: string, ...more: acp.ContentBlock[]) =>
          (await server.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...more] })).stopReason;
        return { sessionId, prompt };
      },
      leave() {
        child.stdin.end();
        return closed;
      },
    };
  }

  beforeEach(async () => {
    agent = await startScriptedAgent();
    host = await startTestHost();
    fleet = scratchHome({ home: host.home });
    await host.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
    await host.call("agents.create", { name: "Déps bot", backend: "scripted" });
  });

  afterEach(async () => {
    await fleet.stop();
    await host.stop();
    await agent.stop();
  });

  it("refuses a session past its limit, but loads an open one again, and has room after a close", async () => {
    const { server, newThread } = await connect();
    const threads = await Promise.all(Array.from({ length: LIMITS.acpSessions }, newThread));
    const load = (sessionId: string) =>
      server.request("session/load", { sessionId, cwd: fleet.userHome, mcpServers: [] });
    await assert.rejects(newThread(), /50 sessions are open. Close one first/);
    await assert.rejects(load("global"), /50 sessions are open/);
    await load(threads[0].sessionId);
    await server.request("session/close", { sessionId: threads[0].sessionId });
    await newThread();
  });

  it("streams a reply once, asks the client for a permission, and replays it all to the next client", async () => {
    await host.call("agents.start", { agent: "Déps bot" });
    const editor = await connect("déps bot");
    const { sessionId, prompt } = await editor.newThread();
    agent.script = async (turn) => {
      await turn.say("Looking now. ");
      await eventually(() => assert.equal(editor.said(), "Looking now."));
      await turn.update({ sessionUpdate: "tool_call", toolCallId: "1", title: "Read package.json" });
      await turn.say(`You chose ${await turn.askPermission("npm test", { command: "npm test" })}.`);
    };
    const image = { type: "image", mimeType: "image/png", data: Buffer.from("pixels").toString("base64") } as const;
    const link = { type: "resource_link", name: "a b.ts", uri: "file:///code/a%20b.ts" } as const;
    assert.equal(await prompt("Check", link, image), "end_turn");
    assert.equal(editor.said(), "Looking now.\n\nYou chose allow.");
    assert.deepEqual([editor.textOf("user_message_chunk"), editor.asked[0].toolCall.title], ["", "Allow npm test?"]);
    assert.equal(editor.updates.filter((update) => update.title === "Read package.json").length, 1);
    const [, attached] = /Check \/code\/a b\.ts\n\nThey attached:\n(.*\.png)/.exec(agent.turns.at(-1).text);
    assert.equal(readFileSync(attached, "utf8"), "pixels");
    assert.deepEqual(await editor.leave().then(({ code, stderr }) => [code, stderr]), [0, ""]);

    const next = await connect();
    const { sessions } = await next.server.request("session/list", {});
    assert.deepEqual(
      sessions.map(({ title }) => title),
      ["global", "Déps bot"],
    );
    await next.server.request("session/load", { sessionId, cwd: fleet.userHome, mcpServers: [] });
    assert.match(next.textOf("user_message_chunk"), /^Check /);
    assert.match(next.said(), /Looking now\.\n\nYou chose allow\.$/);
  });

  it("keeps a message for an agent that is off, takes an answer, and stops a turn", async () => {
    const editor = await connect();
    const { sessionId, prompt } = await editor.newThread();
    agent.script = async (turn) => {
      if (turn.text.includes("Format it")) await turn.tool("ask", { question: "Indent?", options: ["Tabs", "Spaces"] });
      else if (turn.text.includes("long job")) return turn.cancelled.then(() => ({ stopReason: "cancelled" }));
      else if (turn.text.includes("Spaces")) await turn.say("Spaces it is.");
      return undefined;
    };
    await prompt("Format it");
    assert.match(editor.said(), /Déps bot is switched off.*Your message is kept/);
    await assert.rejects(prompt("/answer 2"), /has no open question/);
    await prompt("/start");
    await eventually(() => assert.match(editor.said(), /Indent\?\n\n1\. Tabs\n2\. Spaces/));
    await prompt("/answer 2");
    await eventually(() => assert.match(editor.said(), /Spaces it is\./));

    const { availableCommands } = editor.updates.find((update) => update.availableCommands);
    assert.ok(availableCommands.some(({ name }) => name === "supervise"));

    const working = prompt("Do the long job");
    await eventually(() => assert.match(agent.turns.at(-1).text, /long job/));
    await editor.server.notify("session/cancel", { sessionId });
    assert.equal(await working, "cancelled");
    await agent.turns.at(-1).cancelled;
  });

  it("names the agents when it is given another name", async () => {
    await assert.rejects((await connect("nobody")).newThread(), /no agent "nobody".*Déps bot/);
  });
});
