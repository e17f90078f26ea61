import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { HOUR_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { Auditor } from "../../src/overseer/verdicts/auditor";
import { eventually } from "../support/eventually";
import { type Files, gitRepository } from "../support/git-repository";
import { startShell } from "../support/pty";
import { plainFrame } from "../support/real-screens";
import { scratchFolder } from "../support/scratch";
import { hang } from "../support/scripted-agent";
import { startTestHost } from "../support/test-host";
import { agentAt, idleProcess } from "../unit/terminals/terminal-agent";
import { MENDED, startParent, write } from "./workers/support";

const cliPath = join(__dirname, "..", "..", "dist", "cli.js");
const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;

const looks: Promise<unknown>[] = [];
const compare = Auditor.prototype.compareCheckouts;
Auditor.prototype.compareCheckouts = function (request) {
  const look = compare.call(this, request);
  looks.push(look.catch(() => {}));
  return look;
};

async function shop() {
  const repository = gitRepository({ "cart.txt": lines("1", "7"), "tax.txt": "tax\n" });
  const host = await startTestHost({ cliPath, env: { PATH: process.env.PATH } });

  function worktree(branch: string) {
    const root = join(scratchFolder("worktrees"), branch);
    repository.git("worktree", "add", "--quiet", "-b", branch, root);
    return gitRepository(undefined, root);
  }

  async function agentIn({ root, write }: typeof repository) {
    const agent = await agentAt(host, idleProcess().pid, root);
    const { id } = await agent.session();
    await eventually(() => assert.ok(existsSync(join(host.home, "baselines", id))));
    // The thread answers in turn, so the baseline is no later than this.
    for (const _ of [1, 2]) await host.call("audits.refresh", { folder: root });
    async function edit(files: Files) {
      write(files);
      await agent.report({ type: "tool-finished", thread: "", call: "edit", edited: Object.keys(files) });
    }
    return { ...agent, id, edit };
  }

  /** The collision cards, once every look that is due has ended. */
  async function cards() {
    for (const _ of [1, 2]) {
      await host.advance(5 * SECOND_MS);
      await Promise.all(looks);
    }
    return (await host.inbox()).filter(({ topic }) => topic === "collision");
  }
  return { repository, host, worktree, agentIn, cards };
}

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => [path, statSync(join(folder, path)).size]);

describe("collision warnings", () => {
  it("raises one card for uncommitted edits to one file in one checkout, and none for committed ones", async () => {
    const { repository, host, agentIn, cards } = await shop();
    const [one, two, three] = [await agentIn(repository), await agentIn(repository), await agentIn(repository)];
    await one.edit({ "tax.txt": "one\n" });
    repository.commit();
    await two.prompt("Carry on.");
    assert.deepEqual(await cards(), []);
    await two.edit({ "tax.txt": "two\n" });
    await one.edit({ "cart.txt": "one\n" });
    assert.deepEqual(await cards(), []);

    await two.edit({ "cart.txt": "two\n" });
    const [card] = await cards();
    assert.match(card.title, /^claude and claude 2 are changing the same files in /i);
    assert.match(card.body, /uncommitted edits to cart\.txt, in the same checkout/);
    await three.edit({ "cart.txt": "three\n" });
    assert.deepEqual(
      (await cards()).map(({ id, title }) => [id, title.split(" are ")[0]]),
      [[card.id, "3 sessions"]],
    );
    assert.equal((await (await host.mcp()).use("collisions")).items.length, 3);

    await host.call("sessions.mark", { session: three.id, mark: "ignore" });
    assert.equal((await cards())[0].title, card.title);
    await two.report({ type: "ended" });
    assert.deepEqual(await cards(), []);
  });

  it("tries the merge of two worktrees, tells of a first conflict again, and leaves the repository as it was", async () => {
    const { repository, host, worktree, agentIn, cards } = await shop();
    const driverRan = join(scratchFolder("driver"), "ran");
    repository.commit({ ".gitattributes": "*.txt merge=own\n" });
    repository.git("config", "merge.own.driver", `touch ${driverRan}`);
    const branch = worktree("branch");
    const [one, two] = [await agentIn(repository), await agentIn(branch)];
    await one.edit({ "cart.txt": lines("first", "7"), "tax.txt": "same\n" });
    await two.edit({ "cart.txt": lines("1", "last"), "tax.txt": "same\n" });
    branch.commit();
    const [card] = await cards();
    assert.match(card.body, /both change cart\.txt, each in its own checkout/);
    await host.call("inbox.dismiss", { card: card.id });
    await one.edit({ "cart.txt": lines("first again", "7") });
    await host.restart();
    assert.deepEqual(await cards(), []);

    // As a shell command does, of which no hook tells.
    branch.write({ "cart.txt": lines("mine", "last") });
    const before = filesUnder(repository.root);
    await two.endTurn("Done.");
    assert.match((await cards())[0].body, /would conflict on merge in cart\.txt\./);
    assert.deepEqual(filesUnder(repository.root), before);
    assert.equal(existsSync(driverRan), false);

    await one.edit({ "cart.txt": lines("1", "7") });
    assert.deepEqual(await cards(), []);
  });

  it("finds a file in a folder's way, and is not put off by a checkout that has gone", async () => {
    const { repository, worktree, agentIn, cards } = await shop();
    const gone = worktree("gone");
    const [one, two] = [await agentIn(repository), await agentIn(worktree("branch")), await agentIn(gone)];
    rmSync(gone.root, { recursive: true });
    await one.edit({ prix: "a file\n" });
    await two.edit({ "prix/été.txt": "in a folder\n" });
    assert.match((await cards())[0].body, /would conflict on merge in prix\./);
  });

  it("sees a worker in its worktree, and a terminal agent that has no hooks", async () => {
    const scene = await startParent();
    const { host, repository } = scene;
    scene.work = (turn) => {
      write(turn, MENDED);
      return hang(turn);
    };
    await scene.use("spawn", { job: "Mend the sum.", allowedFiles: ["src/**"] });
    await eventually(() => assert.equal(scene.workersTurns().length, 1));
    const branch = join(scratchFolder("worktrees"), "branch");
    repository.git("worktree", "add", "--quiet", "-b", "branch", branch);
    gitRepository(undefined, branch).write({ "src/sum.js": "exports.sum = Math.max;\n" });
    const shell = await startShell({ cwd: branch, env: {} });
    try {
      const window = await host.joinWindow({ terminals: [shell.pid] });
      const screen = { terminal: shell.pid, watch: "w1", agent: "aider", isLate: false, name: "bash", folder: branch };
      await host.call("terminals.show", { window: window.id, screens: [{ ...screen, shows: plainFrame("Editing") }] });
      await eventually(async () => {
        await host.advance(SECOND_MS);
        const titles = (await host.inbox()).map(({ title }) => title);
        assert.match(titles.join(), /ann\/mend-the-sum and aider would conflict on merge/);
      });
    } finally {
      await shell.stop();
    }
  });

  it("runs no git for a lone session, a quiet pair, or when it is switched off", async () => {
    const { repository, host, worktree, agentIn, cards } = await shop();
    const looksDuring = async (work: () => Promise<unknown>) => {
      const before = looks.length;
      await work();
      await cards();
      return looks.length - before;
    };
    const one = await agentIn(repository);
    assert.equal(await looksDuring(() => one.edit({ "cart.txt": "one\n" })), 0);
    const two = await agentIn(worktree("branch"));
    await two.edit({ "cart.txt": "two\n" });
    for (const agent of [one, two]) await agent.endTurn("Done.");
    assert.equal((await cards()).length, 1);
    assert.equal(await looksDuring(() => host.jump(HOUR_MS)), 0);

    await host.call("settings.set", { key: "collisionWarnings", value: false });
    assert.equal(await looksDuring(() => two.edit({ "tax.txt": "two\n" })), 0);
    assert.deepEqual(await cards(), []);
  });
});
