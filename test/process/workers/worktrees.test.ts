import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { gitRepository } from "../../support/git-repository";
import { scratchFolder } from "../../support/scratch";
import { MENDED, startParent, write } from "./support";

const read = (...parts: string[]) => readFileSync(join(...parts), "utf8");

describe("a worker's folder", () => {
  it("is usable at once, is saved before it goes after a week, and comes back for a follow-up", async () => {
    const scene = await startParent({ permissions: "all" });
    const { host, repository } = scene;
    repository.write({ ".env": "COLOUR=teal", "built/old.txt": "old", "notes.txt": "not ignored" });
    const setUp = "mkdir built && echo $PORT > built/port && echo new > lock.json && echo >> test/sum.test.js";
    const cli = scratchHome({ home: host.home });
    await cli.run(["worktree-settings", repository.root, "--copy", ".env,notes.txt", "--set-up", setUp]);
    scene.work = (turn) => {
      write(turn, MENDED);
      return turn.tool("done", { result: "Mended." });
    };
    const verify = 'test "$PORT" = "$(cat built/port)" && touch left-by-the-tests';
    const { id, folder, branch } = await scene.use("spawn", { job: "Mend it.", verify });
    const { port, audit, passedCommit } = await scene.reaches(id, "done");
    assert.deepEqual([audit.status, audit.files, read(folder, ".env")], ["verified", ["src/sum.js"], "COLOUR=teal"]);
    assert.deepEqual([read(folder, "built/port"), scene.workersTurns()[0].process.env.PORT], [`${port}\n`, `${port}`]);
    for (const absent of ["notes.txt", "built/old.txt", "left-by-the-tests"])
      assert.ok(!existsSync(join(folder, absent)));

    writeFileSync(join(folder, "late.txt"), "late");
    await host.call("agents.stop", { agent: "ann" });
    await host.jump(7 * DAY_MS - 1000);
    assert.equal((await scene.worker(id)).folder, folder);
    await host.jump(1000);
    await eventually(async () => assert.equal((await scene.worker(id)).folder, null));
    assert.deepEqual([existsSync(folder), repository.git("worktree", "list").split("\n").length], [false, 1]);
    assert.deepEqual(
      [repository.git("show", `${branch}:late.txt`), repository.git("rev-parse", `${branch}^`)],
      ["late", passedCommit],
    );
    assert.doesNotMatch((await cli.run(["workers", "ann"])).stdout, /Verified/);

    await host.call("agents.start", { agent: "ann" });
    assert.equal((await cli.run(["tell", "ann/mend-it", "Look", "again."])).stderr, "");
    assert.deepEqual((await scene.reaches(id, "done")).audit.files, ["late.txt", "src/sum.js"]);
    assert.equal(new Set(scene.workersTurns().map(({ sessionId }) => sessionId)).size, 1);
    assert.match(
      (await cli.run(["workers", "ann"])).stdout,
      new RegExp(`^${id} +ann/mend-it +done +${branch} +Verified`),
    );
  });

  it("is kept while it holds work that is nowhere else: a changed copy, or a repository of its own", async () => {
    const scene = await startParent();
    const { host } = scene;
    scene.work = (turn) => {
      write(turn, MENDED);
      return turn.tool("done", { result: "Mended." });
    };
    const nesting = await scene.use("spawn", { job: "Nest." });
    const plain = scratchFolder("plain");
    writeFileSync(join(plain, "a.txt"), "a");
    await scene.reaches(nesting.id, "done");
    gitRepository({ "b.txt": "b" }, join(nesting.folder, "inner"));
    await host.call("agents.set", { agent: "ann", workspace: plain });
    await host.agentIs("ann", "idle");
    await host.call("agents.send", { agent: "ann", text: "You have moved." });
    await scene.hears(/You have moved/);
    const setUp = "mkdir node_modules && touch node_modules/tool.js";
    const contract = { allowedFiles: "src/*", verify: "test -e node_modules/tool.js" };
    const copy = await scene.use("spawn", { job: "Copy.", setUp, ...contract });
    assert.deepEqual((await scene.reaches(copy.id, "done")).audit.files, ["src/sum.js"]);
    assert.deepEqual(
      [read(copy.folder, "a.txt"), existsSync(join(plain, "src")), existsSync(join(plain, ".git"))],
      ["a", false, false],
    );

    await host.call("agents.stop", { agent: "ann" });
    await host.jump(8 * DAY_MS);
    await eventually(async () => {
      assert.match((await scene.worker(copy.id)).whyKept, /changes are nowhere else/);
      assert.match((await scene.worker(nesting.id)).whyKept, /inner is a repository of its own/);
    });
    assert.deepEqual(
      [read(copy.folder, "src/sum.js"), read(nesting.folder, "inner/b.txt")],
      [MENDED["src/sum.js"], "b"],
    );
  });

  it("cannot be pushed from, though its worker may run anything", async () => {
    const scene = await startParent({ permissions: "all" });
    const asked: string[] = [];
    const remote = createServer(({ url }, response) => response.writeHead(404).end(asked.push(url) && ""));
    await once(remote.listen(0, "127.0.0.1").unref(), "listening");
    scene.repository.git("remote", "add", "origin", `http://127.0.0.1:${(remote.address() as AddressInfo).port}/a`);
    await scene.use("spawn", { job: "Mend it." });
    const { cwd, env } = await eventually(() => scene.workersTurns()[0].process);
    const git = (...args: string[]) => promisify(execFile)("git", args, { cwd, env });
    await assert.rejects(git("push", "origin", "HEAD"), /overseer-never-pushes/);
    await assert.rejects(git("fetch", "origin"), /not found/);
    assert.deepEqual(asked, ["/a/info/refs?service=git-upload-pack"]);
    remote.close();
  });

  it("starts no worker when its set-up fails, and leaves nothing behind", async () => {
    const scene = await startParent();
    const { id, folder } = await scene.use("spawn", { job: "Mend it.", setUp: "echo no lock file && exit 3" });
    await scene.hears(/could not be prepared.*exit code 3\.\nno lock file/s);
    await scene.reaches(id, "failed");
    await eventually(() => assert.equal(existsSync(folder), false));
    assert.deepEqual(scene.workersTurns(), []);
  });
});
