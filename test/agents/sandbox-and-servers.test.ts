import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { provisionBubblewrap } from "../../scripts/provision/bubblewrap.mjs";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { broadly } from "../support/breadth";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { LOCAL_SERVER } from "../support/hosted-server";
import { scratchFolder } from "../support/scratch";

for (const name of broadly(["claude"], ["codex", "gemini", "opencode"])) {
  const cli = ACP_CLIS[name];
  describe(`the real ${name} as an agent with protected paths`, () => {
    let model: Awaited<ReturnType<typeof startScriptedModel>>;
    const { person, home, startDaemon, stop } = scratchHome();

    after(async () => {
      await stop();
      await model?.stop();
    });

    /** Has the model make one call, allows whatever it asks, and gives the result and what was asked. */
    async function calling(text: string, call: object) {
      const asked: string[] = [];
      let result = "";
      model.script = ({ lastToolResult, lastUserText }) => {
        result = lastToolResult?.text ?? result;
        return !lastToolResult && lastUserText.includes(text) ? call : "Done.";
      };
      await person.call("agents.send", { agent: "deps", text });
      const failure = await eventually(async () => {
        const { state, detail } = await person.call("agents.get", { agent: "deps" });
        if (state === "failed") return detail;
        const { items } = await person.call("inbox.list", {});
        for (const { id, options, title } of items.filter(({ kind }) => kind === "approval")) {
          asked.push(title);
          const yes = options.findIndex((option) => /^(?:yes|allow)(?: once|, proceed)?$/i.test(option));
          await person.call("inbox.answer", { card: id, choices: [yes + 1] });
        }
        assert.ok(!(await person.call("agents.owesReply", { agent: "deps", text })).isOwed, JSON.stringify(items));
      }, 100_000);
      assert.equal(failure, undefined);
      return { result, asked };
    }

    it("cannot write them or act as the person from its shell, and asks before it uses a server added later", async () => {
      model = await startScriptedModel(() => "Hello.");
      const [kept, workspace] = [scratchFolder("kept"), scratchFolder("work")];
      const { wholeEnv: env } = await cli.prepare({ modelUrl: model.url, folders: [] });
      await startDaemon({ env: { ...env, PATH: [env.PATH, ...(await provisionBubblewrap())].join(delimiter) } });
      await person.call("agents.create", { name: "deps", backend: name, workspace, protect: [kept], start: true });

      const tries = `touch ${kept}/file; touch ${workspace}/file; cat ${home}/credentials/person; ${home}/bin/overseer pause`;
      const shell = cli.shell(`echo ready; { ${tries}; } 2>&1; echo over`);
      // Codex has a sandbox of its own, which would refuse all of it.
      if (name === "codex")
        Object.assign(shell.input, { sandbox_permissions: "require_escalated", justification: "To try" });
      const { result } = await calling("Try the shell", shell);
      assert.match(result, /Read-only file system|not permitted/);
      assert.match(result, /Only the person may call settings\.set/);
      assert.doesNotMatch(result, /ovsr_/);
      assert.deepEqual([existsSync(join(kept, "file")), existsSync(join(workspace, "file"))], [false, true]);

      await person.call("servers.add", { name: "sample", ...LOCAL_SERVER });
      await eventually(async () => {
        assert.equal((await person.call("servers.list", { agent: "deps" })).items[0].state, "connected");
      }, 60_000);
      const tool = cli.ourTool("shout").replace("overseer", "sample");
      const used = await calling("Try the server", { tool, input: { words: "it works" } });
      assert.match(used.result, /IT WORKS/);
      assert.equal(used.asked.length, 1);
      assert.ok(model.requests.at(-1).messages.some(({ text }) => text.includes("Try the shell")));
    });
  });
}
