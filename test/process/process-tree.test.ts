import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { newId } from "../../src/overseer/base/ids";
import { lineageOf, type ProcessId, stillRunning } from "../../src/overseer/base/process-table";
import { endProcess, endTree, spawnTree } from "../../src/overseer/base/process-tree";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";

/** Shell text for a process that prints its pid once it is set up, then waits. */
const sleeper = (setUp = "") => `sh -c '${setUp} echo $$; exec sleep 60'`;
const IGNORE_TERM = 'trap "" TERM;';

describe("process trees", function () {
  this.timeout(30_000);
  const started: ProcessId[] = [];
  afterEach(() => Promise.all(started.splice(0).map(endProcess)));

  const command = (script: string) => ({
    command: "sh",
    args: ["-c", script],
    cwd: scratchFolder(),
    env: { PATH: process.env.PATH },
    marker: newId("run"),
  });

  async function start(script: string, sleeperCount = 1) {
    const options = command(script);
    const { child, id: root } = await spawnTree(options);
    const exited = once(child, "exit");
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const sleepers: ProcessId[] = [];
    while (sleepers.length < sleeperCount) sleepers.push((await lineageOf(Number((await lines.next()).value)))[0]);
    started.push(root, ...sleepers);
    assert.equal((await stillRunning(sleepers)).length, sleeperCount);
    return { child, exited, sleepers, tree: { root, marker: options.marker }, cwd: options.cwd };
  }

  function endFromAnotherProcess(tree) {
    const script = `require("./src/overseer/base/process-tree.ts").endTree(${JSON.stringify(tree)})`;
    const args = ["-r", "./test/support/register.cjs", "-e", script];
    return promisify(execFile)(process.execPath, args, { cwd: join(__dirname, "../..") });
  }

  it("lists a process and then its ancestors", async () => {
    const { sleepers, tree } = await start(`${sleeper()} & wait`);
    const lineage = await lineageOf(sleepers[0].pid);
    assert.deepEqual(lineage[1], { ...tree.root, parentPid: process.pid, name: "sh" });
    assert.deepEqual(lineage.slice(2), await lineageOf(process.pid));
  });

  it("counts a zombie as gone", async () => {
    const { sleepers, tree } = await start(`${sleeper()} & exec sleep 60`);
    await eventually(async () => assert.equal((await lineageOf(tree.root.pid))[0].name, "sleep"));
    assert.equal(await endProcess(sleepers[0]), true);
    assert.doesNotThrow(() => process.kill(sleepers[0].pid, 0), "its pid is still taken");
    assert.deepEqual(await stillRunning([sleepers[0], tree.root]), [tree.root]);
    assert.deepEqual(await lineageOf(sleepers[0].pid), []);
  });

  it("loses neither the output nor the exit of a command that ends at once", async () => {
    const options = command('printf "%s" "$OVERSEER_RUN$HOME"; exit 3');
    const { child } = await spawnTree(options);
    assert.deepEqual(await Promise.all([text(child.stdout), once(child, "exit")]), [options.marker, [3, null]]);
  });

  it("rejects with the system's error when the command cannot start", async () => {
    await assert.rejects(spawnTree({ ...command(""), command: "no-such-program" }), { code: "ENOENT" });
    await assert.rejects(spawnTree({ ...command(""), command: scratchFolder() }), { code: "EACCES" });
  });

  it("lets a process save its work before it ends", async () => {
    const { tree, cwd, exited } = await start(`trap 'echo saved > work; exit 0' TERM; ${sleeper()} & wait`);
    await endTree(tree);
    assert.deepEqual(await exited, [0, null]);
    assert.equal(readFileSync(join(cwd, "work"), "utf8"), "saved\n");
  });

  it("kills an unmarked, detached child that ignores SIGTERM and outlives its parent", async () => {
    const { tree, sleepers } = await start(`env -i setsid ${sleeper(IGNORE_TERM)} & wait`);
    await endTree(tree);
    assert.deepEqual(await stillRunning([tree.root, ...sleepers]), []);
  });

  it("ends, from a later host, the group and the detached grandchildren of a dead leader", async () => {
    const { tree, sleepers, child, exited } = await start(`env -i ${sleeper()} & (setsid ${sleeper()} &); read x`, 2);
    child.kill("SIGKILL");
    await exited;
    await endFromAnotherProcess(tree);
    assert.deepEqual(await stillRunning(sleepers), []);
  });

  it("finds a tree by its marker alone, and not by part of it", async () => {
    const { tree, sleepers } = await start(`${sleeper()} & wait`);
    await endTree({ marker: tree.marker.slice(0, -1) });
    assert.deepEqual(await stillRunning(sleepers), sleepers);
    await endTree({ marker: tree.marker });
    assert.deepEqual(await stillRunning([tree.root, ...sleepers]), []);
  });

  it("ends a tree that keeps forking", async () => {
    const { tree, child } = await start(`${IGNORE_TERM} echo $$; while :; do (setsid sleep 60 &); sleep 0.02; done`);
    // Every one of them holds the pipe, so it closes only when the last has gone.
    const closed = once(child, "close");
    await endTree(tree);
    assert.deepEqual(await closed, [null, "SIGKILL"]);
  });

  it("leaves alone an innocent process that has the pid of an old one", async () => {
    const { tree, sleepers } = await start(`${sleeper()} & wait`);
    const old = { pid: tree.root.pid, startedAt: (await lineageOf(process.pid))[0].startedAt };
    await endTree({ root: old, marker: newId("run") });
    assert.equal(await endProcess(old), false);
    assert.deepEqual(await stillRunning([old, tree.root, ...sleepers]), [tree.root, ...sleepers]);
  });

  it("kills a frozen process, once", async () => {
    const { tree, child, exited } = await start(`exec ${sleeper()}`);
    child.kill("SIGSTOP");
    assert.equal(await endProcess(tree.root), true);
    assert.deepEqual(await exited, [null, "SIGKILL"]);
    assert.equal(await endProcess(tree.root), false);
  });
});
