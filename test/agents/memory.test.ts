import assert from "node:assert/strict";
import { dirname } from "node:path";
import { launcherPath } from "../../src/overseer/install/launcher";
import { shellQuote } from "../../src/overseer/install/scripts";
import { ACP_CLIS } from "../rig/acp-clis";
import { prepareClaude } from "../rig/claude";
import { type ModelRequest, startScriptedModel } from "../rig/scripted-model";
import { broadly } from "../support/breadth";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { watchedTerminal } from "./watched-terminal";

const RULE = "Indent with tabs";
const FOUNDING = "Never use spaces for indentation";
const SUMMARY = "Some work was done.";
const everything = ({ system, messages }: ModelRequest) => [system, ...messages.map(({ text }) => text)].join("\n");

for (const name of broadly(["claude", "codex", "gemini"], ["opencode"])) {
  describe(`memory on the real ${name}`, () => {
    const cli = ACP_CLIS[name];
    const overseer = scratchHome();
    let model: Awaited<ReturnType<typeof startScriptedModel>>;

    /** Resolves to the requests that the model got, once the turn is over. */
    async function turn(text: string, script: typeof model.script) {
      const before = model.requests.length;
      model.script = script;
      await overseer.person.call("agents.send", { agent: "global", text });
      await eventually(async () => {
        const { isOwed } = await overseer.person.call("agents.owesReply", { agent: "global", text });
        assert.equal(isOwed, false, JSON.stringify(model.requests.slice(before).map((each) => each.lastUserText)));
      }, 50_000);
      return model.requests.slice(before);
    }

    before(async () => {
      model = await startScriptedModel(() => "Hello.");
      await overseer.startDaemon({ env: (await cli.prepare({ modelUrl: model.url, folders: [] })).wholeEnv });
      await overseer.person.call("agents.set", { agent: "global", backend: name });
      await overseer.person.call("agents.start", { agent: "global" });
    });

    after(async () => {
      await overseer.stop();
      await model.stop();
    });

    if (name === "gemini" || name === "opencode") {
      it("returns a rule with the first message after the CLI compacted without a word", async () => {
        await overseer.person.call("memory.write", { agent: "global", text: RULE });
        await turn(FOUNDING, () => "Noted.");
        let isFull = false;
        const requests = await turn("Do the long job", (request) => {
          if (!request.tools.includes(cli.ourTool("answers"))) return `<state_snapshot>${SUMMARY}</state_snapshot>`;
          if (isFull) return "Finished.";
          isFull = true;
          return { tool: cli.ourTool("answers"), input: {}, inputTokens: 990_000 };
        });
        assert.match(requests[0].lastUserText, /Your memory is unchanged/);
        assert.ok(everything(requests.at(-1)).includes(SUMMARY), "It did not compact.");
        const [next] = await turn("Anything else?", () => "No.");
        assert.match(next.lastUserText, new RegExp(`# Memory: global.*\\] ${RULE}\\n.*\\] ${FOUNDING}`, "s"));
      });
      return;
    }

    it("returns a rule within the turn in which the CLI compacted it away", async () => {
      const remember = { tool: cli.ourTool("remember"), input: { text: RULE, quote: FOUNDING } };
      await turn(FOUNDING, ({ lastToolResult }) => (lastToolResult ? "Saved." : remember));

      let isFull = false;
      const requests = await turn("Do the long job", (request) => {
        if (/CONTEXT CHECKPOINT|<summary>/.test(request.lastUserText) && !everything(request).includes(SUMMARY))
          return `<summary>${SUMMARY}</summary>`;
        if (isFull || !request.lastUserText.includes("Do the long job")) return "Finished.";
        isFull = true;
        return { tool: cli.ourTool("answers"), input: {}, inputTokens: 990_000 };
      });
      assert.match(requests[0].lastUserText, new RegExp(`Changes to the memory.*${RULE}`, "s"));
      const last = everything(requests.at(-1));
      const afterSummary = last.slice(last.indexOf(SUMMARY));
      assert.match(afterSummary, /just compacted.*# Memory: global/s, last.slice(-3000));
      assert.match(afterSummary, new RegExp(`\\[rule memory-.*\\] ${RULE}\\n.*founding instruction.*\\] ${FOUNDING}`));
      assert.match(afterSummary, /the person's words.*\] Do the long job/);

      const [next] = await turn("Anything else?", () => "No.");
      assert.match(next.lastUserText, /Your memory is unchanged\.\s+The person says:\nAnything else\?/);
      assert.doesNotMatch(model.requests.map(everything).join(), /suggested next user message/);
    });
  });
}

describe("memory on the real Claude Code in a terminal", () => {
  const scene = watchedTerminal("claude", prepareClaude, {
    SAVE: (words) => ({
      tool: "Bash",
      input: { command: `overseer remember --quote '${words}' 'Use pnpm'` },
    }),
  });

  it("saves the person's rule for the project without asking, and gets the memory again after a compaction", async () => {
    // Newer models get a hook's text in a system turn, which the scripted model's library drops.
    scene.shell.type(`export PATH=${shellQuote(dirname(launcherPath(scene.home)))}:"$PATH"\r`);
    scene.start("--model", "claude-sonnet-4-5");
    await scene.shell.shows(/manual mode on/);
    await scene.submit("DO_SAVE Always install with pnpm");
    await scene.modelGets(/^memory-\w+/);
    await scene.stateIs("idle");
    const [{ kind, text, source }] = (await scene.call("memory.read", { project: scene.folder })).items;
    assert.deepEqual([kind, text, source], ["rule", "Use pnpm", "person"]);
    await scene.getsMemoryAgainAfter("/compact", /Compacted/);
  });
});
