import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { eventually } from "../../support/eventually";
import { withBot } from "./support";

const pidIn = (file: string) => eventually(() => Number(readFileSync(file, "utf8")) || assert.fail("No pid yet."));
const isGone = (pid: number) => eventually(async () => assert.deepEqual(await lineageOf(pid), []));

describe("a standing agent's wakes", () => {
  it("begin its job, come in an hour when it sets none, and resume the same conversation", async () => {
    const { host, bot, turn, call, use, plans } = await withBot();
    assert.match(bot.turns[0].text, /Begin your job/);
    await host.jump(HOUR_MS - MINUTE_MS);
    await isGone(bot.processes[0].pid);
    await host.jump(MINUTE_MS);
    assert.match(await turn(2), /you had set no wake/);
    assert.deepEqual(
      bot.opened.map(({ method }) => method),
      ["session/new", "session/resume"],
    );

    for (const input of [{ in: "59s" }, { in: "73h" }, { at: "2001-01-01 09:00" }, { every: "5s" }, { in: "20" }])
      assert.match((await call("wake", input)).text, new RegExp(`^${Object.keys(input)}: must be`));
    await use("wake", { in: "2m" });
    await use("wake", { in: "3m" });
    const { id } = await use("wake", { every: "1.5h", note: "Look at CI" });
    assert.deepEqual(
      (await plans()).map(({ kind }) => kind),
      ["wake", "repeat"],
    );
    await host.jump(3 * MINUTE_MS);
    assert.match(await turn(3), /every 1h 30m, next at .* Look at CI[\s\S]*Your wake wake-\w+ is due/);

    await host.restart({ downForMs: DAY_MS });
    assert.equal((await turn(4)).match(/is due\. Your note on it: "Look at CI"/g).length, 1);
    await use("cancel", { id });
    assert.deepEqual(
      (await plans()).map(({ kind }) => kind),
      ["unplanned"],
    );
  });

  it("include one for a dismissed question, and one for a new job", async () => {
    const { host, turn, use } = await withBot();
    await use("wake", { in: "3d" });
    await host.call("inbox.dismiss", { card: (await use("ask", { question: "Deploy?" })).card });
    assert.match(await turn(2), /dismissed your question "Deploy\?" without answering it\. That is not a yes/);
    await host.call("agents.set", { agent: "bot", budget: 5 });
    await turn(2);
    await host.call("agents.set", { agent: "bot", job: "Watch CI" });
    assert.match(await turn(3), /Begin your job/);
  });
});

describe("a watch", () => {
  it("waits for the person's yes, wakes on lines after its cooldown, survives a restart and stops with its agent", async () => {
    const { host, bot, turn, use, plans } = await withBot();
    const [feed, pidFile] = [join(bot.folder, "feed"), join(bot.folder, "pid")];
    writeFileSync(feed, "");
    const { next } = await use("wake", { watch: "echo $$ >pid; exec tail -f feed", cooldown: "5m" });
    assert.match(next, /once the person allows it/);
    const [card] = await host.inbox();
    assert.deepEqual([card.kind, existsSync(pidFile)], ["approval", false]);
    await host.call("inbox.answer", { card: card.id, answer: "Allow" });
    const first = await pidIn(pidFile);

    appendFileSync(feed, `red with sk-${"a1".repeat(20)}\n`);
    assert.match(await turn(2), /printed:\n```data\nred with \[secret removed\]\n```$/);
    const window = await host.joinWindow();
    appendFileSync(feed, "second\nthird\n");
    await eventually(() => assert.ok(window.events.some(({ topics }) => topics?.includes("shell_watches"))));
    await turn(2);
    writeFileSync(feed, "");
    rmSync(pidFile);
    await host.restart({ downForMs: 5 * MINUTE_MS });
    assert.match(await turn(3), /```data\nsecond\nthird\n```$/);
    await isGone(first);

    const again = await pidIn(pidFile);
    await host.call("agents.archive", { agent: "bot" });
    await isGone(again);
    assert.deepEqual(
      (await plans()).map(({ kind }) => kind),
      ["watch"],
    );
  });

  it("with every wakes only on a change, and follows the policy as it tightens", async () => {
    const { host, bot, turn, use, plans } = await withBot({ permissions: "worktree" });
    writeFileSync(join(bot.folder, "state"), "green");
    await use("wake", { watch: "cat state && echo >>runs", every: "10s", cooldown: "0s" });
    const runs = () => readFileSync(join(bot.folder, "runs"), "utf8").length;
    const untilRun = (count: number) =>
      eventually(async () => {
        await host.jump(SECOND_MS);
        assert.ok(runs() >= count);
      });
    await untilRun(3);
    await turn(1);
    writeFileSync(join(bot.folder, "next"), "red");
    renameSync(join(bot.folder, "next"), join(bot.folder, "state"));
    await untilRun(runs() + 3);
    assert.match(await turn(2), /has changed, and now prints:\n```data\nred\n```$/);

    await host.call("agents.set", { agent: "bot", permissions: "ask" });
    await host.call("inbox.answer", { card: (await host.inbox())[0].id, answer: "Reject" });
    assert.match(await turn(3), /was not allowed by the person/);
    assert.deepEqual(
      (await plans()).map(({ kind }) => kind),
      ["unplanned"],
    );
  });

  it("is stopped and reported when it floods or keeps dying", async () => {
    const { host, bot, turn, use } = await withBot({ permissions: "all" });
    await use("wake", { watch: "yes" });
    assert.match(await turn(2), /was stopped, since it printed too much/);
    await use("wake", { watch: "echo >>tries; echo no route >&2; exit 7" });
    await eventually(async () => {
      await host.jump(2 * SECOND_MS);
      assert.match((await host.inbox())[0].title, /A watch of bot was stopped: it failed 5 times/);
    });
    assert.match(await turn(3), /exit code 7\. no route/);
    assert.equal(readFileSync(join(bot.folder, "tries"), "utf8").length, 5);
  });
});
