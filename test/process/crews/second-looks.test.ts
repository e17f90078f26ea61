import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { HOUR_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import type { Turn } from "../../support/scripted-agent";
import { GOAL, startScene } from "./support";

const agent = "paint";

/** A crew whose lead has yet to plan. `others` are the turns of its copies and of its rounds' reviewers. */
async function startCrew(script: (turn: Turn) => unknown) {
  const scene = await startScene();
  const [usual, others] = [scene.backend.script, [] as Turn[]];
  scene.backend.script = (turn) =>
    /This is the record of|# Your brief/.test(turn.text) && others.push(turn) ? script(turn) : usual(turn);
  await scene.start();
  await scene.use("crew_log", { kind: "decision", text: "Colours are named in English." });
  return { scene, host: scene.host, others };
}

describe("second looks at a crew", () => {
  it("reviews a lead when its mission has moved, and makes 5 findings crew tasks that must stick", async () => {
    let findings = Array.from({ length: 7 }, (_, at) => ({
      title: `Fault ${at}`,
      evidence: "Plain.",
      topic: `t${at}`,
    }));
    const { scene, host, others } = await startCrew(async (turn) => {
      await turn.tool("findings", { findings });
      await turn.tool("done", { result: "Read it all." });
    });
    const rounds = async () => (await host.call("reviews.list", { agent })).items;
    const lensesAre = (...lenses: string[]) =>
      eventually(async () =>
        assert.deepEqual(
          (await rounds()).map(({ lens, status }) => [lens, status]),
          lenses.map((lens) => [lens, "done"]),
        ),
      );
    const { id: task } = await scene.use("crew_task", { title: "Ask about mauve" });
    await scene.use("crew_task", { id: task, status: "done", proof: "They said no." });
    await host.jump(5 * HOUR_MS);
    await lensesAre();
    await host.jump(HOUR_MS);
    await lensesAre("Owner's Eyes");
    assert.match(others[0].text, /Name the two colours.*named in English.*Ask about mauve; done; proof: They said no/s);
    await eventually(() => assert.match(scene.turnsOf("You lead")[1].text, /An independent reviewer read/));

    const tasks = (await scene.crew()).tasks.filter(({ kind }) => kind === "finding");
    assert.deepEqual(
      tasks.map(({ ownerName, dueAt }) => [ownerName, dueAt - host.clock.now()]),
      Array(5).fill([agent, 2 * HOUR_MS]),
    );
    assert.match(await scene.refusal("crew_task", { id: tasks[0].id, status: "done", proof: "Fixed." }), /stick/);
    assert.match(await scene.refusal("crew_task", { id: tasks[0].id, status: "dropped" }), /reason/);
    for (const { id } of tasks) await scene.use("crew_task", { id, status: "done", proof: "check: a test" });

    findings = [];
    await host.jump(12 * HOUR_MS);
    await lensesAre("Owner's Eyes");
    await host.call("crews.task", { title: "Pick a third" });
    await lensesAre("Claim and Done Audit", "Owner's Eyes");
  });

  it("gives a lead's copy the goal and the checkout, and a member's copy the crew's memory", async () => {
    const { scene, host, others } = await startCrew((turn) => turn.tool("done", { result: "Nothing new." }));
    await host.call("copies.create", { agent });
    await eventually(() => assert.equal(others.length, 1));
    assert.ok(others[0].text.endsWith(GOAL));
    assert.equal(others[0].process.cwd, realpathSync(scene.repository.root));

    await host.call("agents.create", { name: "member", job: "Mix the paint.", start: true });
    await host.call("crews.set", { members: ["member"] });
    await host.call("copies.create", { agent: "member" });
    await eventually(() => assert.equal(others.length, 2));
    for (const { text } of others) assert.match(text, /Colours are named in English.*# The conversation/s);
  });
});
