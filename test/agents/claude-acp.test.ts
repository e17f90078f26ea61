import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareClaude } from "../rig/claude";
import { type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { scratchHome } from "../support/daemon";
import { deadPort } from "../support/dead-port";
import { eventually } from "../support/eventually";

const PATIENCE_MS = 60_000;

describe("the overseer on the real Claude ACP agent", () => {
  let model: ScriptedModel;
  let claude: Awaited<ReturnType<typeof prepareClaude>>;
  let overseer: ReturnType<typeof scratchHome>;

  const says = (text: string) =>
    eventually(async () => {
      const { items } = await overseer.person.call("agents.messages", { agent: "global" });
      assert.ok(
        items.some((message) => message.sender === "agent" && message.text.includes(text)),
        JSON.stringify(items),
      );
    }, PATIENCE_MS);

  beforeEach(async () => {
    model = await startScriptedModel(() => "Hello.");
    claude = await prepareClaude({ modelUrl: model.url, folders: [] });
    overseer = scratchHome();
  });

  afterEach(async () => {
    await overseer.stop();
    await model.stop();
  });

  it("has its briefing and no tool that writes, past a dead proxy, and runs none of the person's hooks", async () => {
    const hookRan = join(claude.home, "hook-ran");
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch ${hookRan}` }] }] };
    writeFileSync(join(claude.home, ".claude", "settings.json"), JSON.stringify({ hooks }));
    model.script = ({ lastToolResult }) =>
      lastToolResult ? `The brief: ${lastToolResult.text}` : { tool: "mcp__overseer__brief", input: {} };
    await overseer.startDaemon({ env: { ...claude.wholeEnv, HTTP_PROXY: `http://127.0.0.1:${await deadPort()}` } });
    await overseer.run(["set", "global", "job=Watch only the billing project."]);
    assert.equal((await overseer.run(["start", "global"])).code, 0);
    await overseer.run(["send", "global", "Who is working?"]);

    await says('The brief: {"sessions":[],"questions":[],"held":[],"inbox":[],"board":[],');
    const [{ system, tools }] = model.requests;
    assert.match(system, /You are global, an overseer[\s\S]*Watch only the billing project/);
    assert.deepEqual(
      tools.filter((tool) => !tool.startsWith("mcp__overseer__")),
      [],
    );
    assert.equal(existsSync(hookRan), false);
    assert.deepEqual(await overseer.json(["inbox"]), []);
  });

  it("carries on a turn that SIGKILL cut off, in the same conversation", async () => {
    model.script = ({ lastUserText }) => {
      if (lastUserText.includes("interrupted")) return "Carrying on.";
      return lastUserText.includes("long job") ? new Promise(() => {}) : "I will remember teal.";
    };
    const first = await overseer.startDaemon({ env: claude.wholeEnv });
    await overseer.run(["start", "global"]);
    await overseer.run(["send", "global", "My colour is teal"]);
    await says("I will remember teal.");
    await overseer.run(["send", "global", "Do the long job"]);
    await eventually(() => assert.match(model.requests.at(-1).lastUserText, /long job/), PATIENCE_MS);
    await first.kill();

    await overseer.startDaemon({ env: claude.wholeEnv });
    await says("Carrying on.");
    const { messages, lastUserText } = model.requests.at(-1);
    assert.ok(messages.some(({ role, text }) => role === "assistant" && text.includes("I will remember teal.")));
    assert.match(lastUserText, /Check what you already did[\s\S]*Do the long job/);
  });

  it("says what to run when it is not signed in, before any prompt", async () => {
    const { ANTHROPIC_API_KEY: _key, ...signedOut } = claude.wholeEnv;
    await overseer.startDaemon({ env: signedOut });
    await overseer.run(["start", "global"]);
    const [card] = await eventually(async () => {
      const { items } = await overseer.person.call("inbox.list", {});
      if (items.length > 0) return items;
      // The adapter checks the sign-in beside its start. On a busy machine that check can lose, and says nothing in time.
      if ((await overseer.person.call("agents.get", { agent: "global" })).state === "idle")
        for (const verb of ["stop", "start"]) await overseer.run([verb, "global"]);
      assert.fail("There is no card.");
    }, PATIENCE_MS);
    assert.match(card.body, /Claude is not signed in\. Sign in with: claude-agent-acp --cli auth login/);
    assert.equal((await overseer.json(["ls"]))[0].state, "needs-sign-in");
    assert.deepEqual(model.requests, []);
  });
});
