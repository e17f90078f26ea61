import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { provisionBubblewrap } from "../../../scripts/provision/bubblewrap.mjs";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { hang } from "../../support/scripted-agent";
import { MENDED, PROJECT, startParent, write } from "./support";

const CONTRACT = { job: "Mend the sum.", allowedFiles: ["src/*"], verify: "node test/sum.test.js" };

describe("a worker's contract", () => {
  it("sends back a worker that strays and guts a test, and gives its parent the repaired work on a branch", async () => {
    const scene = await startParent();
    const { repository, host } = scene;
    repository.write({ "src/sum.js": "unsaved" });
    scene.work = (turn) => {
      const isSentBack = turn.text.includes("REJECTION NOTICE");
      write(turn, isSentBack ? { ...PROJECT, ...MENDED } : { "test/sum.test.js": "// All is well.\n" });
      return turn.tool("done", { result: "All tests pass." });
    };
    const { id, folder, branch } = await scene.use("spawn", CONTRACT);
    const worker = await scene.reaches(id, "done");

    const [first, second] = scene.workersTurns();
    assert.match(second.text, /round 1 of 3.*test\/sum\.test\.js:1\n.*outside the contract/s);
    assert.deepEqual([second.sessionId, second.process.cwd], [first.sessionId, folder]);
    assert.deepEqual([worker.rounds, worker.audit.status, worker.audit.files], [2, "verified", ["src/sum.js"]]);
    assert.equal(repository.git("rev-parse", `${branch}^{tree}`), worker.audit.tree);
    assert.equal(repository.git("rev-list", "--count", `main..${branch}`), "1");
    assert.equal(repository.git("status", "--porcelain"), "M src/sum.js");
    assert.equal(readFileSync(join(repository.root, "src/sum.js"), "utf8"), "unsaved");
    await scene.hears(new RegExp(`ann/mend-the-sum .* is done.*Verified: node test.*${worker.passedCommit}`, "s"));
    assert.deepEqual(await host.inbox(), []);

    scene.work = hang;
    await scene.use("tell", { id, text: "One more thing." });
    assert.equal((await scene.worker(id)).audit, null);
  });

  it("goes to the parent after three rounds, whatever the worker says", async () => {
    const scene = await startParent();
    scene.work = (turn) => turn.tool("done", { result: "Verified, trust me." });
    const { id, branch } = await scene.use("spawn", CONTRACT);
    assert.equal((await scene.reaches(id, "rejected")).rounds, 3);
    await scene.hears(/did not pass.*rejected 3 times.*failed with exit code 1/s);
    assert.equal(scene.repository.git("rev-list", "--count", `main..${branch}`), "0");

    scene.work = (turn) => {
      write(turn, MENDED);
      return turn.tool("done", { result: "Mended." });
    };
    await scene.use("tell", { id, text: "Use a plus." });
    assert.equal((await scene.reaches(id, "done")).rounds, 4);
    assert.match(scene.workersTurns().at(-1).text, /Use a plus\.$/);
  });

  it("runs no command that a model chose until the person allows it, and asks nothing for the person's own", async () => {
    const scene = await startParent({ permissions: "ask" });
    const { host, repository } = scene;
    await host.call("audits.configure", { folder: repository.root, verify: [CONTRACT.verify] });
    scene.work = (turn) => {
      write(turn, MENDED);
      return turn.tool("done", { result: "Mended." });
    };
    const cardFor = async (setUp: string) => {
      const spawned = await scene.use("spawn", { ...CONTRACT, setUp });
      const [card] = await host.inbox();
      assert.deepEqual([card.kind, card.body.split("\n\n")[0], existsSync(spawned.folder)], ["approval", setUp, false]);
      return { ...spawned, card: card.id };
    };
    const refused = await cardFor("mkdir built");
    await host.call("inbox.answer", { card: refused.card, choices: [2] });
    await scene.hears(/failed.*did not allow its commands/s);
    assert.equal(existsSync(refused.folder), false);

    const allowed = await cardFor("mkdir built");
    await host.call("inbox.answer", { card: allowed.card, choices: [1] });
    assert.equal((await scene.reaches(allowed.id, "done")).audit.status, "verified");
    assert.ok(existsSync(join(allowed.folder, "built")));
  });

  it("has its commands run in the parent's sandbox", async () => {
    const kept = scratchFolder("kept");
    const path = [...(await provisionBubblewrap()), process.env.PATH];
    const scene = await startParent({ permissions: "all", protect: [kept] }, path);
    scene.work = (turn) => turn.tool("done", { result: "Nothing to do." });
    const command = `mkdir -p built && test ! -w ${kept}`;
    const { id } = await scene.use("spawn", { job: "Look.", setUp: command, verify: command });
    assert.equal((await scene.reaches(id, "done")).audit.status, "verified");
    await scene.host.call("agents.set", { agent: "ann", protect: [scene.repository.root] });
    await assert.rejects(scene.host.call("workers.send", { worker: id, text: "Again." }), /is protected/);
  });

  it("is judged by the next host when this one stops in mid-audit", async () => {
    const scene = await startParent({ permissions: "all" });
    scene.work = (turn) => {
      write(turn, MENDED);
      return turn.tool("done", { result: "Mended." });
    };
    const verify = `node -e "const fs = require('fs'); if (!fs.existsSync('built')) { fs.mkdirSync('built'); setInterval(() => {}, 1000); }"`;
    const { id, folder } = await scene.use("spawn", { ...CONTRACT, verify });
    await eventually(() => assert.ok(existsSync(join(folder, "built"))));
    await scene.host.restart();
    assert.equal((await scene.reaches(id, "done")).rounds, 1);
    await scene.hears(/is done/);
    assert.equal(scene.workersTurns().length, 1);
  });
});
