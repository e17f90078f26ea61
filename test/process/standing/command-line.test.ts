import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { startScriptedAgent } from "../../support/scripted-agent";

describe("a standing agent at the command line", () => {
  it("is created, written to, answered and woken with values as people type them", async () => {
    const fleet = scratchHome();
    const agent = await startScriptedAgent(async ({ text, tool }) => {
      if (!text.includes("Begin your job")) return;
      await tool("ask", { question: "Which checks?", options: ["Lint", "Types", "Tests"] });
      await tool("ask", { questions: [{ question: "Port?", options: ["80", "8080"] }, { question: "Name?" }] });
      await tool("wake", { every: "6h", note: "Look again" });
    });
    const run = async (...args: string[]) => {
      const { code, stdout, stderr } = await fleet.run(args);
      assert.equal(code, 0, stderr);
      return stdout;
    };
    const isTold = (what: RegExp) => eventually(() => assert.match(agent.turns.at(-1).text, what));
    try {
      await fleet.startDaemon();
      await fleet.person.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
      mkdirSync(join(fleet.userHome, "code"));
      writeFileSync(join(fleet.userHome, "a b.txt"), "hello");
      const name = "Zoë Deps";
      const said = await run(
        "new",
        name,
        "job=Update",
        "backend=scripted",
        "workspace=~/code",
        "budget=$20",
        "tokens=500k",
      );
      assert.match(said, /switched on\.\nWith permissions=ask, these wait for your yes: every command/);
      await eventually(
        async () => assert.equal((await fleet.person.call("wakes.list", { agent: name })).items[0].kind, "repeat"),
        40_000,
      );
      assert.match(
        await run("messages", name),
        /open question 1, card-\w+\)\n +Which checks\?\n +1\. Lint[\s\S]*open question 2/,
      );

      const settings = await run("set", name, "Visibility=Private", "reviewMinutes=1.5h");
      assert.match(settings, /^visibility=private$[\s\S]*^reviewMinutes=90$/m);
      assert.doesNotMatch(settings, /heartbeat/);
      assert.match((await fleet.run(["new", "Zoë", "Two"])).stderr, /"Two" is not a setting.*spaces in quotes/);

      await run("answer", "zoë deps", "2", "2", "-");
      await isTold(/answers your questions:\n1\. "Port\?": 8080\n2\. "Name\?": \(not answered\)$/);
      await run("answer", name, "1,3");
      await isTold(/answers your question "Which checks\?":\nLint, Tests$/);
      await run("send", name, "Read", "--this", "--attach", "~/a b.txt");
      await isTold(/Read --this\n\nThey attached:\n.*received.*a b\.txt$/);
      await run("wake", name);
      await isTold(/The person woke you/);

      mkdirSync(join(fleet.userHome, ".claude"));
      const path = join(fleet.userHome, ".claude", "skills", "supervise", "SKILL.md");
      assert.equal(await run("install-skill"), `Installed ${path}\n`);
      assert.match(readFileSync(path, "utf8"), /^---\nname: supervise\n/);
      await run("remove-traces");
      assert.equal(existsSync(join(fleet.userHome, ".claude", "skills")), false);
    } finally {
      await fleet.stop();
      await agent.stop();
    }
  });
});
