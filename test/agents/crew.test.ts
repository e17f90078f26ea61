import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ACP_CLIS } from "../rig/acp-clis";
import { type ModelReply, startScriptedModel } from "../rig/scripted-model";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { gitRepository } from "../support/git-repository";
import { hang } from "../support/scripted-agent";

const LIMIT_MS = 90_000;
const { claude, codex } = ACP_CLIS;

const testOf = (name: string, expected: number) =>
  `const assert = require("node:assert");\nconst { test } = require("node:test");\nconst { ${name} } = require("../src/${name}");\n\n` +
  `test("${name}", () => {\n  assert.equal(${name}(2, 3), ${expected});\n});\n`;
const domain = (name: string, backend: string) => ({
  ...{ name, backend, job: `Mend ${name}().`, allowedFiles: [`src/${name}.js`, `test/${name}.test.js`] },
  ...{ acceptance: [`${name}() is right for any two numbers`], verify: [`node test/${name}.test.js`] },
});
const PLAN = { domains: [domain("sum", "claude"), domain("product", "codex")], suite: ["node --test"], budget: 10 };

const inCodex = (cmd: string) => ({
  tool: "exec_command",
  input: { cmd, sandbox_permissions: "require_escalated", justification: "It writes" },
});
const done = (cli: { ourTool(name: string): string }) => ({
  tool: cli.ourTool("done"),
  input: { result: "Every test passes." },
});

describe("a crew of the real Claude and Codex", () => {
  it("ends in a verified merge, though a worker strays and guts a test, and the host is killed", async function () {
    this.timeout(3 * LIMIT_MS);
    const { root, git, write } = gitRepository({
      ...{ "src/sum.js": "exports.sum = () => 0;\n", "test/sum.test.js": testOf("sum", 5) },
      ...{ "src/product.js": "exports.product = () => 0;\n", "test/product.test.js": testOf("product", 6) },
      "README.md": "Arithmetic\n",
    });
    write({ "README.md": "Arithmetic, unsaved\n" });
    const start = git("rev-parse", "HEAD");

    const steps: Record<string, ModelReply[]> = {
      sum: [claude.shell('echo "exports.sum = (a, b) => a + b;" > src/sum.js'), done(claude)],
      product: [
        inCodex("mv test/product.test.js stray.txt && grep -v assert.equal stray.txt > test/product.test.js"),
        done(codex),
      ],
      repair: [
        inCodex('mv stray.txt test/product.test.js && echo "exports.product = (a, b) => a * b;" > src/product.js'),
        done(codex),
      ],
    };
    let notice = "";
    let isKilled = false;
    const model = await startScriptedModel(({ system, messages, lastToolResult }) => {
      const everything = [system, ...messages.map(({ text }) => text)].join("\n");
      const once = (tool: string, input) => (lastToolResult ? "Over." : { tool: claude.ourTool(tool), input });
      if (everything.includes("You lead a crew")) return once("plan", PLAN);
      if (everything.includes("Review one change")) return once("verdict", { summary: "It is general.", findings: [] });
      if (everything.includes("Mend sum()")) return steps.sum.shift() ?? "Over.";
      notice ||= messages.find(({ text }) => text.includes("REJECTION NOTICE"))?.text ?? "";
      if (!notice) return steps.product.shift() ?? "Over.";
      return isKilled ? (steps.repair.shift() ?? "Over.") : hang();
    });
    const forClaude = await claude.prepare({ modelUrl: model.url, folders: [] });
    const forCodex = await codex.prepare({ modelUrl: model.url, folders: [] });
    cpSync(forCodex.home, forClaude.home, { recursive: true });
    const PATH = [...forCodex.path, forClaude.wholeEnv.PATH].join(delimiter);
    const cli = scratchHome({ env: { ...forClaude.wholeEnv, ...forCodex.env, PATH, OVERSEER_REFLECT: "0" } });
    const inbox = async () => (await cli.person.call("inbox.list", {})).items;
    const situation = async () =>
      `${(await cli.person.call("crews.get", {})).report}\n${JSON.stringify(await inbox())}`;
    const onlyCard = (topic: string) =>
      eventually(async () => {
        const cards = await inbox();
        assert.deepEqual(
          cards.map((card) => card.topic),
          [topic],
          await situation(),
        );
        return cards[0];
      }, LIMIT_MS);

    try {
      const daemon = await cli.startDaemon();
      const started = await cli.run(["crew", "start", "--permissions", "worktree", "Mend the arithmetic"], {
        cwd: root,
      });
      assert.equal(started.code, 0, started.stderr);
      await cli.run(["answer", (await onlyCard("crew-plan")).id, "Approve"]);

      await eventually(async () => assert.notEqual(notice, "", await situation()), LIMIT_MS);
      assert.match(notice, /File: stray\.txt:1/);
      assert.match(notice, /File: test\/product\.test\.js:\d+/);
      await daemon.kill("SIGKILL");
      await cli.startDaemon();
      isKilled = true;

      const { body } = await onlyCard("crew-merge");
      assert.match(body, /^VERIFIED.*sum: verified.*on claude\n +Files +src\/sum\.js\n/s);
      assert.match(
        body,
        /product: verified.*on codex\n +Files +src\/product\.js\n +Rounds +2\n.*`node --test` passed/s,
      );
      assert.deepEqual([git("rev-parse", "HEAD"), git("status", "--porcelain")], [start, "M README.md"]);

      assert.match((await cli.run(["crew", "merge"])).stdout, /^Merged into main/);
      assert.equal(git("diff", "--name-only", start, "HEAD"), "src/product.js\nsrc/sum.js");
      assert.equal(require(join(root, "src/product.js")).product(4, 5), 20);
      assert.equal(readFileSync(join(root, "README.md"), "utf8"), "Arithmetic, unsaved\n");
    } finally {
      await cli.stop();
      await model.stop();
    }
  });
});
