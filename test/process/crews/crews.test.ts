import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { MOST_OPEN } from "../../../src/overseer/crews/tasks";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { hang } from "../../support/scripted-agent";
import { withLimits } from "../../support/with-limits";
import { domain, GOAL, PLAN, startScene } from "./support";

const costing = (amount: number) => ({
  sessionUpdate: "usage_update",
  used: 1,
  size: 100,
  cost: { amount, currency: "USD" },
});

describe("a crew", () => {
  it("starts nothing before the person approves a sound plan, and hands their changes to the lead", async () => {
    const scene = await startScene();
    const { host, repository } = scene;
    const start = (input: object) => host.call("crews.start", { goal: GOAL, folder: repository.root, ...input });
    await assert.rejects(start({ folder: scratchFolder("plain") }), /is in no git repository/);
    await assert.rejects(start({ branch: "main~1" }), /not the name of a branch/);
    await assert.rejects(start({ branch: "nowhere" }), /has no branch "nowhere"/);
    await scene.start();
    assert.match((await scene.card("crew-trouble")).title, /has no plan yet/);

    const overlapping = [domain("a"), domain("b", { allowedFiles: ["*.txt"] })];
    assert.match(
      await scene.refusal("plan", { ...PLAN, domains: overlapping }),
      /"a\.txt" of a overlaps "\*\.txt" of b/,
    );
    assert.match(await scene.refusal("plan", { ...PLAN, domains: [domain("a")] }), /2 to 4 domains/);
    assert.match(await scene.refusal("plan", { ...PLAN, suite: [] }), /suite: needs a command/);
    assert.match(await scene.refusal("spawn", { job: "Write a.txt." }), /start from its approved plan/);
    await scene.use("plan", PLAN);
    await scene.use("plan", { ...PLAN, domains: [domain("a", { job: "One.\n  Budget    $0" }), domain("b")] });
    const [card, ...others] = await host.inbox();
    assert.deepEqual([card.title, others], ['Approve the plan for "paint"?', []]);
    assert.match(card.body, /Files +a\.txt.*Verify +test -s b\.txt.*Suite +sh suite\.sh\n +Budget +\$5 and 5M tokens/s);
    assert.equal(card.body.match(/^ +Budget/gm).length, 1);

    await scene.answer("crew-plan", 2, "Keep b as it is");
    await eventually(() =>
      assert.match(
        scene
          .turnsOf("You lead")
          .slice(1)
          .map(({ text }) => text)
          .join(),
        /Keep b as it is/,
      ),
    );
    await host.agentIs("paint", "idle");
    await scene.use("plan", PLAN);
    const turns = scene.backend.turns.length;
    await host.jump(3 * HOUR_MS);
    await scene.answer("crew-plan", 3);
    await scene.reaches("cancelled");
    assert.deepEqual([(await host.call("workers.list", {})).items, scene.backend.turns.length], [[], turns]);
  });

  it("refuses a task past its open ones and past all that it has had, but still changes one", () =>
    withLimits({ crewTasks: MOST_OPEN + 1 }, async () => {
      const scene = await startScene();
      await scene.start();
      const task = (input: object) => scene.host.person.call("crews.task", input);
      const drop = ({ id }) => task({ id, status: "dropped", reason: "Not needed" });
      const [first, second] = await Promise.all(
        Array.from({ length: MOST_OPEN }, (_, at) => task({ title: `Task ${at}` })),
      );
      await assert.rejects(task({ title: "Too many open" }), { code: "refused", message: /100/ });
      await drop(first);
      await task({ title: "The last" });
      await drop(second);
      await assert.rejects(task({ title: "Too many in all" }), { code: "refused", message: /has had 101 tasks/ });
      assert.equal((await task({ id: first.id, status: "open" })).status, "open");
    }));

  it("keeps tasks and a log, and a new lead takes over with the whole memory", async () => {
    const scene = await startScene();
    const { host } = scene;
    const cli = scratchHome({ home: host.home });
    await scene.start();
    const first = await scene.use("crew_task", { title: "Choose", due: "2h" });
    const second = await scene.use("crew_task", { title: "Announce", dependsOn: [first.id] });
    const refusals = [
      [{ id: first.id, dependsOn: [second.id] }, /wait for itself/],
      [{ id: first.id, status: "done" }, /^proof:/],
      [{ id: first.id, status: "dropped" }, /^reason:/],
      [{ id: second.id, status: "done", proof: "Sent" }, new RegExp(`waits for ${first.id}`)],
      [{ title: "Late", due: "soonish" }, /^due:/],
      [{ title: "Theirs", owner: "global" }, /^owner:/],
    ] as const;
    for (const [input, expected] of refusals) assert.match(await scene.refusal("crew_task", input), expected);
    await scene.use("crew_log", { kind: "decision", text: "Teal comes first." });
    await scene.use("crew_log", { text: "Only a note." });
    assert.equal((await cli.run(["crew", "log", "--kind", "rule", "Never", "use", "beige"])).code, 0);

    await host.jump(2 * HOUR_MS);
    await eventually(() => assert.match(scene.turnsOf("You lead")[1].text, new RegExp(`${first.id} is overdue`)));
    await host.agentIs("paint", "idle");
    assert.match(
      (await cli.run(["crew", "task"])).stdout,
      /Choose \(open; paint; overdue since.*\n.*Announce \(open; paint; waits for/,
    );

    await host.call("crews.newLead", {});
    const [old, , { text, sessionId }] = await eventually(() =>
      scene.turnsOf("You lead")[2] ? scene.turnsOf("You lead") : assert.fail(),
    );
    assert.notEqual(sessionId, old.sessionId);
    for (const known of [GOAL, "Teal comes first.", "Never use beige", "You take over", "Announce"])
      assert.ok(text.includes(known), known);
    assert.ok(!text.includes("Only a note."));
    await scene.use("crew_task", { id: first.id, status: "done", proof: "Teal it is" });
    assert.equal((await scene.use("crew_task", { id: second.id, status: "done", proof: "Sent" })).status, "done");
  });

  it("is proposed by an overseer as a card, spends under its ceiling and outside its breaker, and takes it as a member", async () => {
    const scene = await startScene();
    const { host, repository } = scene;
    await host.call("agents.create", { name: "watch", project: repository.root, ceiling: 40, start: true });
    await host.call("agents.send", { agent: "watch", text: "Hello" });
    const overseer = await eventually(() => scene.turnsOf("overseer")[0] ?? assert.fail());
    assert.match(
      (await overseer.tool("propose_crew", { goal: GOAL, folder: scratchFolder("other") })).text,
      /^folder:/,
    );
    await overseer.tool("propose_crew", { goal: GOAL });
    assert.match((await scene.card("change")).body, /goal: "Name the two colours".*under the ceiling of: "watch"/s);
    assert.deepEqual((await host.call("crews.list", {})).items, []);
    scene.lead = (turn) => turn.update(costing(30 * scene.turnsOf("You lead").length));
    await scene.answer("change", 1);
    const { id } = await scene.reaches("planning");
    await eventually(async () => assert.equal((await scene.crew()).spent.dollars, 30));
    await host.agentIs("watch", "idle");

    await overseer.tool("crew_log", { kind: "rule", text: "Prefer teal." });
    const { items, words } = await host.call("memory.read", { agent: id });
    assert.deepEqual(
      [items.map(({ text, isUnconfirmed }) => [text, isUnconfirmed]), words],
      [[["Prefer teal.", true]], []],
    );
    assert.equal((await overseer.tool("remember", { id: items[0].id, action: "retire" })).isError, true);
    assert.match((await overseer.tool("recall", { query: "teal" })).text, /Prefer teal/);
    assert.match((await overseer.tool("rework", { action: "retry" })).text, /Only the crew's lead/);
    const task = await scene.use("crew_task", { title: "The lead's own" });
    assert.match(
      (await overseer.tool("crew_task", { id: task.id, status: "dropped", reason: "No" })).text,
      /only the lead or its owner/,
    );

    await host.call("agents.send", { agent: id, text: "Think again" });
    for (const agent of [id, "watch"]) assert.match((await host.agentIs(agent, "paused")).detail, /ceiling of \$40/);
  });

  it("stops at its budget, which no midnight refills, until the person raises it", async () => {
    const scene = await startScene();
    const { host } = scene;
    scene.build = async (turn) => {
      if (scene.turnsOf("a").length > 1) return hang();
      await turn.update(costing(6));
      await turn.cancelled;
      return { stopReason: "cancelled" };
    };
    await scene.start();
    await scene.approve({ ...PLAN, domains: [domain("a")], why: "It is small." });
    await eventually(async () => {
      // A turn over its cap gets a moment to end by itself.
      await host.advance(SECOND_MS);
      assert.equal((await scene.crew()).spent.dollars, 6);
    });
    assert.equal((await scene.card("crew-budget")).options[0], "Raise it to $10 and 10M tokens");
    await host.jump(DAY_MS);
    assert.match((await scene.crew()).waits, /reached its budget of \$5/);
    assert.equal(scene.turnsOf("a").length, 1);
    await scene.answer("crew-budget", 1);
    await eventually(() => assert.equal(scene.turnsOf("a").length, 2));

    await host.call("agents.delete", { agent: "paint" });
    await eventually(async () => assert.notEqual((await host.call("workers.list", {})).items[0].endedAt, null));
    const cards = (await host.inbox()).filter(({ topic }) => topic !== "downtime");
    assert.deepEqual([(await host.call("crews.list", {})).items, cards], [[], []]);
  });
});
