import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { domain, finish, PLAN, pass, startScene } from "./support";

const ONE = { ...PLAN, domains: [domain("a")], why: "It is small." };
const textOf = (folder: string, file: string) => readFileSync(join(folder, file), "utf8");

describe("a mission", function () {
  this.timeout(120_000);

  it("goes from a goal to a merge, past a reviewer and a failing suite, with the person's files untouched until then", async () => {
    const scene = await startScene();
    const { host, repository } = scene;
    const { root, git } = repository;
    repository.write({ "mine.txt": "unsaved\n", "new.txt": "untracked\n", "a.txt": "mine\n" });
    const before = [git("rev-parse", "HEAD"), git("status", "--porcelain")];
    scene.build = (turn, name) => {
      if (name === "a") return finish(turn, { "a.txt": turn.text.includes("a.txt:1") ? "teal\n" : "todo\n" });
      const seesTheOther = turn.text.includes("colours are the same") && textOf(turn.process.cwd, "a.txt") === "teal\n";
      return finish(turn, { "b.txt": seesTheOther ? "rust\n" : "teal\n" });
    };
    const findings = [{ file: "a.txt", line: 1, issue: "That is no colour.", evidence: "todo" }];
    scene.review = (turn) =>
      turn.text.includes("+todo") ? turn.tool("verdict", { summary: "Filler.", findings }) : pass(turn);
    await scene.start();
    await scene.approve();

    const { body } = await scene.card("crew-merge");
    assert.match(
      body,
      /^VERIFIED: paint\n.*1\. a: verified.*Files +a\.txt\n +Rounds +2\n +Ran +`test -s a\.txt` passed/s,
    );
    assert.match(
      body,
      /2\. b: verified.*Files +b\.txt\n +Rounds +2.*Reviewer +It names one.*Suite +`sh suite\.sh` passed/s,
    );
    assert.match(scene.turnsOf("b")[1].text, /passes on main \+ a, and fails once b is added/);
    assert.equal(scene.turnsOf("You lead").length, 1);
    assert.deepEqual([git("rev-parse", "HEAD"), git("status", "--porcelain")], before);
    const { integration, tasks } = await scene.crew();
    assert.deepEqual(
      tasks.map(({ status, proof }) => [status, /Commit \w{40}/.test(proof)]),
      [
        ["done", true],
        ["done", true],
      ],
    );
    const sides = [integration.base, integration.commit].map((commit) =>
      host.call("crews.file", { path: "b.txt", commit }),
    );
    assert.deepEqual(await Promise.all(sides), [{ text: "none\n" }, { text: "rust\n" }]);
    await assert.rejects(host.agent.call("crews.merge", {}), /Only the person/);
    await assert.rejects(host.call("crews.merge", { commit: integration.base }), /has changed since/);

    const cli = scratchHome({ home: host.home });
    const refused = await cli.run(["crew", "merge"]);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /Nothing was merged.*a\.txt/s);
    assert.deepEqual([textOf(root, "a.txt"), textOf(root, "b.txt")], ["mine\n", "none\n"]);
    git("checkout", "a.txt");
    const { card: latePlan } = await scene.use("plan", ONE);
    await host.person.call("crews.merge", {});
    await assert.rejects(host.call("inbox.answer", { card: latePlan, choices: [1] }), /withdrawn/);
    await scene.reaches("merged");
    assert.equal(git("rev-parse", "HEAD"), integration.commit);
    assert.equal(git("log", "--format=%s"), "b: Write b.txt\na: Write a.txt\nChange");
    assert.deepEqual(
      ["a.txt", "b.txt", "mine.txt", "new.txt"].map((file) => textOf(root, file)),
      ["teal\n", "rust\n", "unsaved\n", "untracked\n"],
    );
    assert.match((await cli.run(["crew", "show", "paint"])).stdout, /^VERIFIED AND MERGED/);
    await eventually(() => assert.equal(existsSync(scene.turnsOf("You lead")[0].process.cwd), false));
    assert.deepEqual([await host.inbox(), (await host.call("agents.get", { agent: "paint" })).switchedOn], [[], false]);
  });

  it("verifies again when the branch has moved, across a restart, and gives a conflict to the worker whose part it is", async () => {
    const scene = await startScene();
    const { git, commit } = scene.repository;
    let conflicted = "";
    scene.build = (turn) => {
      if (turn.text.includes("It conflicts with main")) conflicted ||= textOf(turn.process.cwd, "a.txt");
      return finish(turn, { "a.txt": conflicted ? "plum and teal\n" : "teal\n" });
    };
    await scene.start();
    await scene.approve(ONE);
    const first = await scene.card("crew-merge");
    commit({ "a.txt": "plum\n", "mine.txt": "later\n" });
    const { branch } = await scene.crew();
    git("checkout", "--quiet", branch);
    commit({ "tweak.txt": "mine\n" });
    git("checkout", "--quiet", "-b", "elsewhere", "main");
    await scene.answer("crew-merge", 1);
    await scene.host.restart();
    assert.notEqual((await scene.card("crew-merge")).key, first.key);
    assert.match(conflicted, /^<{7}.*\nplum\n={7}\nteal\n>{7}/);
    assert.equal(git("show", "main:a.txt"), "plum");
    assert.equal(git("show", `${git("branch", "--list", `${branch}-kept-*`)}:tweak.txt`), "mine");
    const { cwd, env } = scene.turnsOf("You lead")[0].process;
    git("remote", "add", "origin", "http://127.0.0.1/a");
    assert.match(
      execFileSync("git", ["remote", "get-url", "--push", "origin"], { cwd, env }).toString(),
      /never-pushes/,
    );
    await scene.answer("crew-merge", 1);
    await scene.reaches("merged");
    assert.deepEqual(
      ["main:a.txt", "main:mine.txt", "HEAD:a.txt"].map((file) => git("show", file)),
      ["plum and teal", "later", "plum"],
    );
  });

  it("after three rejections lets the lead patch, under the same contract, and reaches the person if it does nothing", async () => {
    const scene = await startScene();
    const patch = (file: string, hunk: string) => ({
      domain: "A",
      action: "patch",
      patch: `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n${hunk}`,
    });
    await scene.start();
    await scene.approve({ ...ONE, domains: [domain("a", { verify: ["grep -x plum a.txt"] })] });
    const { body, options } = await scene.card("crew-stuck");
    assert.match(body, /Its lead did nothing about it.*rejected 3 times.*grep -x plum/s);
    assert.deepEqual(options, ["Try again", "Cancel the mission"]);
    assert.match(scene.turnsOf("You lead")[1].text, /The domain "a" is stuck/);
    assert.match((await scene.use("rework", { domain: "a", action: "show" })).diff, /-none\n\+teal/);
    assert.match(await scene.refusal("rework", patch("a.txt", "-grey\n+plum")), /does not apply/);

    await scene.use("rework", patch("mine.txt", "-saved\n+strayed"));
    await eventually(() => assert.match(scene.turnsOf("You lead")[2].text, /File: mine\.txt:1/));
    await scene.use("rework", { domain: "a", action: "escalate", text: "I broke it." });
    assert.match((await scene.card("crew-stuck")).body, /^Its lead says: I broke it\./);
    const both = `${patch("mine.txt", "-strayed\n+saved").patch}\n${patch("a.txt", "-teal\n+plum").patch}`;
    await scene.use("rework", { domain: "a", action: "patch", patch: both });
    assert.match((await scene.card("crew-merge")).body, /Rounds +5, of which the lead patched 2/);
    assert.deepEqual([(await scene.host.inbox()).length, scene.turnsOf("a").length], [1, 3]);
    assert.match(
      await scene.refusal("rework", patch("a.txt", "-plum\n+grey")),
      /only after its worker's third rejection/,
    );

    scene.build = (turn) => turn.cancelled;
    await scene.use("rework", { domain: "a", action: "retry", text: "Darker." });
    assert.deepEqual([(await scene.reaches("working")).integration, await scene.host.inbox()], [null, []]);
    await assert.rejects(scene.host.call("crews.merge", {}), /nothing verified to merge/);
  });

  it("says why a part cannot start, goes on without one that is left out, and hands sent-back work to the lead", async () => {
    const scene = await startScene();
    const { host } = scene;
    await scene.start();
    await host.call("agents.set", { agent: "paint", workerTypes: ["reviewer"] });
    scene.build = (turn, name) => (name === "a" ? finish(turn, { "a.txt": "teal\n" }) : turn.say("No."));
    await scene.approve();
    assert.match((await scene.card("crew-trouble")).body, /allows paint no builder/);
    await host.call("agents.set", { agent: "paint", workerTypes: null });
    await scene.answer("crew-stuck", 3);
    assert.match((await scene.card("crew-merge")).body, /Left out +b\n.*Files +1 changed/s);
    const { items } = await host.call("workers.list", {});
    const [kept, leftOut] = ["paint/a", "paint/b"].map((name) => items.find((each) => each.name === name).id);
    assert.match(await scene.refusal("tell", { id: leftOut, text: "Go on." }), /no longer part of the approved plan/);

    await scene.answer("crew-merge", 2, "Make it darker");
    await eventually(() => assert.ok(scene.turnsOf("You lead").some(({ text }) => text.includes("Make it darker"))));
    const { git } = scene.repository;
    const leadsFolder = scene.turnsOf("You lead")[0].process.cwd;
    git("-C", leadsFolder, "commit", "--allow-empty", "--message", "An idea of the lead's");
    await host.call("crews.cancel", {});
    await assert.rejects(host.call("workers.send", { worker: kept, text: "Go on." }), /mission is cancelled/);
    await eventually(async () => assert.match((await host.call("crews.readLog", {})).items[0].text, /so that is kept/));
    assert.deepEqual([scene.repository.git("show", "main:a.txt"), await host.inbox()], ["none", []]);
    assert.equal(scene.repository.git("show", `${(await scene.crew()).branch}:a.txt`), "teal");
  });

  it("passes nothing without a verdict, and blames no worker for a suite that fails without them", async () => {
    const scene = await startScene();
    scene.review = (turn) => turn.tool("done", { result: "Looks fine." });
    await scene.start();
    await scene.approve({ ...ONE, suite: ["test -e missing.txt"] });
    assert.match((await scene.card("crew-stuck")).body, /3 reviewers gave no verdict/);
    scene.review = pass;
    await scene.answer("crew-stuck", 1, "Once more.");
    await scene.reaches("stuck");
    assert.match((await scene.card("crew-stuck")).body, /no one part is to blame/);
    assert.equal(scene.turnsOf("a").length, 2);

    const { card } = await scene.use("plan", ONE);
    assert.match((await scene.card("crew-plan")).body, /1\. a \(unchanged\)/);
    await scene.host.call("inbox.answer", { card, choices: [1] });
    await scene.card("crew-merge");
    assert.deepEqual([(await scene.host.inbox()).length, scene.turnsOf("a").length], [1, 2]);
  });
});
