import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CLI_PATH } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { type Files, gitRepository } from "../../support/git-repository";
import { hang, type Turn } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";

export const PROJECT = {
  "src/sum.js": "exports.sum = (a, b) => a - b;\n",
  "test/sum.test.js":
    'const assert = require("assert");\nconst { sum } = require("../src/sum");\nassert.equal(sum(1, 2), 3);\n',
  ".gitignore": ".env\nbuilt/\n",
};
export const MENDED = { "src/sum.js": "exports.sum = (a, b) => a + b;\n" };

export function write({ process: { cwd } }: Turn, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
}

/** The agent `ann` in a repository. A test calls her tools, and scripts the turns of her workers. */
export async function startParent(settings: object = {}, path = [process.env.PATH]) {
  const repository = gitRepository(PROJECT);
  const host = await startTestHost({ cliPath: CLI_PATH, env: { PATH: path.join(delimiter) } });
  const isWorkers = (turn: Turn) => JSON.stringify(openingOf(turn)).includes("You are a worker");
  const openingOf = (turn: Turn) => backend.opened.find(({ sessionId }) => sessionId === turn.sessionId).params;
  const backend = await host.startAgent("ann", undefined, {
    ...{ workspace: repository.root, permissions: "worktree", ...settings },
  });
  backend.script = (turn) => (isWorkers(turn) ? scene.work(turn) : turn.say("Noted."));
  await host.call("agents.send", { agent: "ann", text: "The colour is teal." });
  await host.agentIs("ann", "idle");

  const scene = {
    ...{ host, repository, backend, openingOf },
    work: hang as (turn: Turn) => unknown,
    workersTurns: () => backend.turns.filter(isWorkers),
    /** Everything that ann was sent. */
    heard: () => backend.turns.flatMap((turn) => (isWorkers(turn) ? [] : turn.text)).join("\n"),
    hears: (pattern: RegExp) => eventually(() => assert.match(scene.heard(), pattern)),
    tool: (name: string, input: object = {}) => backend.turns.findLast((turn) => !isWorkers(turn)).tool(name, input),
    async use(name: string, input: object = {}) {
      const { isError, text } = await scene.tool(name, input);
      assert.equal(isError, false, text);
      return text === "Done." ? {} : JSON.parse(text);
    },
    async refusal(name: string, input: object) {
      const { isError, text } = await scene.tool(name, input);
      assert.equal(isError, true, text);
      return text;
    },
    worker: async (id: string) => (await host.call("workers.list", {})).items.find((each) => each.id === id),
    /** Waits until it is in this state, with its process gone if it has ended. */
    reaches: (id: string, state: string) =>
      eventually(async () => {
        const worker = await scene.worker(id);
        assert.equal(worker.state, state, worker.result);
        assert.ok(worker.endedAt === null || worker.sessionState === "ended");
        return worker;
      }),
  };
  return scene;
}
