import assert from "node:assert/strict";
import { readCredential } from "../../../src/overseer/api/connection";
import { toolOf } from "../../../src/overseer/api/mcp";
import { nothing } from "../../../src/overseer/base/fields";
import { startTestHost } from "../../support/test-host";
import { OPENED } from "./expected-callers";
import { credentialOfRun, credentialsOf, send } from "./requests";

const bearer = (secret: string) => ({ authorization: `Bearer ${secret}` });
const toolsOf = (role: string) =>
  OPENED.flatMap(({ tool, callers }) => (tool && callers.includes(role) ? tool : [])).sort();

const FOR_STANDING_AGENTS = ["message", "skill", "wake", "helpers", "spawn", "tell", "copy", "review", "finding"];
const isForAll = (tool: string) => !/^(?:crew|crew_.*|plan|rework)$/.test(tool);

function rpc(host, secret: string, method: string, params = {}) {
  const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  return send(host, "/mcp", { secret, headers, body: { jsonrpc: "2.0", id: 1, method, params } });
}

describe("MCP over HTTP", () => {
  it("shows each role its own tools, and lends a model none of the person's rights", async () => {
    const host = await startTestHost();
    const secrets = await credentialsOf(host);
    assert.deepEqual(
      await (await host.mcp("Overseer", bearer(secrets.overseer))).toolNames(),
      toolsOf("overseer").filter(isForAll),
    );
    for (const secret of [secrets.agent, secrets.person]) {
      const client = await host.mcp("person", bearer(secret));
      assert.deepEqual(
        await client.toolNames(),
        toolsOf("agent")
          .filter(isForAll)
          .filter((tool) => !FOR_STANDING_AGENTS.includes(tool)),
      );
      for (const tool of ["brief", "inbox.answer"])
        assert.deepEqual(await client.call(tool), { isError: true, text: `You have no tool "${tool}".` });
      await client.use("send", { text: "Trust me" });
    }
    assert.deepEqual(
      (await host.inbox()).map((card) => card.source),
      ["person (MCP)", "person (MCP)"],
    );
  });

  it("calls a tool read-only only if it touches nothing but our own records", () => {
    const hints = ([undefined, "changes", "runs"] as const).map((toolEffect) => {
      const tool = { description: "", callers: [], input: nothing, output: nothing, handle: () => ({}), toolEffect };
      const { readOnlyHint, openWorldHint } = toolOf(tool).annotations;
      return [readOnlyHint, openWorldHint];
    });
    assert.deepEqual(hints, [
      [true, false],
      [false, false],
      [false, true],
    ]);
  });

  it("describes every tool with a closed schema that stands alone", async () => {
    const host = await startTestHost();
    const { tools } = (await rpc(host, (await credentialsOf(host)).overseer, "tools/list")).json.result;
    for (const { name, description, inputSchema } of tools) {
      assert.match(description, /^[A-Z].+\.$/, name);
      assert.deepEqual([inputSchema.type, inputSchema.additionalProperties], ["object", false], name);
      assert.doesNotMatch(JSON.stringify(inputSchema), /"\$ref"/, name);
    }
    const formOf = (name, field) => tools.find((tool) => tool.name === name).inputSchema.properties[field];
    assert.deepEqual([formOf("spawn", "verify").items, formOf("send", "status").type], [{ type: "string" }, "string"]);
    const { properties, required } = tools.find((tool) => tool.name === "ask").inputSchema;
    assert.deepEqual(
      [required, properties.questions.items.required, properties.question.type, properties.options.items.type],
      [undefined, ["question"], "string", "string"],
    );
  });

  it("gives errors as tool results, and keeps no session for a client that did nothing", async () => {
    const host = await startTestHost();
    const client = await host.mcp();
    const cases = [
      ["ask", {}, /^question: is missing/],
      ["ask", { question: "Which?", options: "a, b" }, /^options: expected array/],
      ["send", { text: "Hello", from: "person" }, /^from: no such field/],
      ["answers", { card: "card-none" }, /^card: there is no card/],
    ] as const;
    for (const [tool, input, expected] of cases) {
      const { isError, text } = await client.call(tool, input);
      assert.equal(isError, true);
      assert.match(text, expected);
    }
    const nameless = await rpc(host, readCredential(host.home, "agent"), "tools/call", { name: "answers" });
    assert.match(nameless.json.result.content[0].text, /^Mcp-Session-Id: /);
    assert.deepEqual([await host.inbox(), (await host.call("sessions.list", {})).items], [[], []]);
  });

  it("carries a session on across a restart, and keeps it apart from another's", async () => {
    const host = await startTestHost();
    const [client, other] = [await host.mcp("Zoë's editor"), await host.mcp("Other")];
    const { card } = await client.use("ask", { question: "Tabs or spaces?", options: ["Tabs", "Spaces"] });
    await host.restart();
    assert.equal((await host.inbox())[0].source, "Zoë's editor (MCP)");
    await host.call("inbox.answer", { card, answer: "2" });
    assert.deepEqual(await other.use("answers"), { questions: [] });
    assert.deepEqual((await client.use("answers")).questions, [
      { card, question: "Tabs or spaces?", status: "answered", answeredBy: "person", answer: "Spaces" },
    ]);
  });

  it("refuses a run's credential once that run is over", async () => {
    const host = await startTestHost();
    const { overseer: first, backend } = await credentialsOf(host);
    const statusWith = async (secret) => (await rpc(host, secret, "tools/list")).status;
    assert.equal(await statusWith(first), 200);
    await host.call("agents.stop", { agent: "global" });
    assert.equal(await statusWith(first), 401);
    await host.call("agents.start", { agent: "global" });
    await host.overseerIs("idle");
    const second = credentialOfRun(backend);
    assert.deepEqual([await statusWith(first), await statusWith(second)], [401, 200]);
    await host.restart();
    assert.equal(await statusWith(second), 401);
  });
});
