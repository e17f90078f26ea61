import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HEADERS } from "../../../src/overseer/api/endpoint";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { gitRepository } from "../../support/git-repository";
import { scratchFolder } from "../../support/scratch";
import { hang } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";
import { PROJECT, startParent } from "./support";

describe("an agent's workers", () => {
  it("are refused for an overlap, a seventh, a type, a folder or a spent budget, before anything starts", async () => {
    const { host, repository, use, refusal, reaches } = await startParent({ permissions: "ask" });
    // Each waits for a yes to its command, so none needs a process.
    const waiting = (allowedFiles?: string) => ({ job: "Wait.", verify: "make", allowedFiles });
    const first = await use("spawn", waiting("src/*"));
    assert.match(
      await refusal("spawn", waiting("*/sum.js")),
      new RegExp(`"\\*/sum.js" overlaps "src/\\*" of ann/wait \\(${first.id}\\): both allow src/sum.js`),
    );
    assert.match(await refusal("spawn", { ...waiting(), folder: scratchFolder("other") }), /can work only in/);
    for (const files of ["test/*", "docs/", "a.txt", undefined, undefined]) await use("spawn", waiting(files));
    assert.match(await refusal("spawn", waiting()), /has 6 workers/);

    await use("cancel", { id: first.id });
    await use("spawn", waiting("src/sum.js"));
    assert.match(await refusal("tell", { id: first.id, text: "Go on." }), /has 6 workers/);
    writeFileSync(join(repository.root, "role.md"), "backend: editor\n");
    assert.match(await refusal("spawn", { ...waiting(), roleFile: "role.md" }), /cannot reach files/);
    await scratchHome({ home: host.home }).run(["set", "ann", "workerTypes=reviewer", "turns=1"]);
    assert.match(await refusal("spawn", waiting()), /allows ann no builder/);
    assert.match(await refusal("spawn", { job: "Read.", type: "reviewer" }), /No worker can start/);
    const { workers } = await use("helpers");
    assert.deepEqual(
      workers.map(({ state }) => state),
      [...Array(6).fill("preparing"), "cancelled"],
    );
    assert.equal(repository.git("branch", "--list", "overseer/*"), "");

    await host.call("agents.archive", { agent: "ann" });
    for (const { id } of workers.slice(0, 6)) await reaches(id, "interrupted");
    assert.deepEqual(await host.inbox(), []);
  });

  it("read a message at once, wake their parent only when it is urgent, and are stopped by the person", async () => {
    const scene = await startParent();
    const { host, backend, use } = scene;
    backend.models = ["large", "small"];
    writeFileSync(join(backend.folder, "tester.md"), "---\r\nmodel: small\r\n---\r\nYou doubt everything.\r\n");
    scene.work = async (turn) => {
      if (turn.text.includes("Use tabs")) return turn.tool("update", { text: "Blocked.", urgent: true }).then(hang);
      await turn.tool("update", { text: "Halfway." });
      return turn.cancelled.then(() => ({ stopReason: "cancelled" }));
    };
    const { id } = await use("spawn", { job: "Tidy up.", roleFile: "tester.md", withContext: true });
    await eventually(async () => assert.equal((await use("helpers")).workers[0].progress, "Halfway."));
    const [first] = scene.workersTurns();
    assert.match(JSON.stringify(scene.openingOf(first)), /You doubt everything\.\\n\\nTidy up\./);
    assert.match(first.text, /It was told: .*The colour is teal\..*It said: Noted\./s);
    assert.deepEqual(backend.chosenModels, ["small"]);

    await use("tell", { id, text: "Use tabs." });
    await scene.hears(/has urgent news.*Blocked\./s);
    assert.doesNotMatch(scene.heard(), /Halfway/);
    const second = scene.workersTurns()[1];
    assert.deepEqual([second.process.pid, second.text.includes("teal")], [first.process.pid, false]);

    const { stdout } = await scratchHome({ home: host.home }).run(["workers", "--cancel", "ann/tidy-up"]);
    assert.match(stdout, /ann\/tidy-up +cancelled/);
    await scene.hears(/was cancelled.*The person stopped it/s);
    await eventually(async () => {
      await host.advance(31_000);
      assert.throws(() => process.kill(first.process.pid, 0), /ESRCH/);
    });
  });

  it("are paid for by an overseer as its crew, and do not trip its breaker", async () => {
    const [host, repository] = [await startTestHost(), gitRepository(PROJECT)];
    const overseer = await host.startOverseer(async (turn) => {
      if (turn.text.endsWith("Have it read")) return turn.tool("spawn", { job: "Read it.", type: "reviewer" });
      if (!turn.text.includes("Begin your job")) return undefined;
      await turn.tool("done", { result: "It reads well." });
      return { usage: { inputTokens: 3e6, outputTokens: 0, totalTokens: 3e6 } };
    });
    const client = await host.mcp("Editor", { [HEADERS.folder]: encodeURIComponent(repository.root) });
    await client.use("answers");
    await host.call("agents.send", { agent: "global", text: "Have it read" });
    await eventually(() => assert.match(overseer.turns.at(-1).text, /global\/read-it .* is done.*It reads well/s));
    await eventually(async () => assert.equal((await host.overseerIs("idle")).today.inputTokens, 3e6));
    const [{ startedBy, project }] = (await host.call("sessions.list", {})).items;
    assert.deepEqual([startedBy, project, overseer.turns[1].process.cwd], ["global", repository.root, repository.root]);
  });
});
