import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { tryLock, waitForLock } from "../../src/overseer/host/lock";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";

const ROUNDS = Number(process.env.OVERSEER_LOCK_ROUNDS ?? 50);
const never = new AbortController().signal;

describe("the host lock", function () {
  this.timeout(30_000 + ROUNDS * 1000);
  let racerScript: string;
  let started: ChildProcess[] = [];

  before(() => {
    racerScript = join(scratchFolder(), "racer.cjs");
    buildSync({
      entryPoints: [join(__dirname, "lock-racer.ts")],
      bundle: true,
      platform: "node",
      outfile: racerScript,
    });
  });

  afterEach(() => {
    for (const racer of started) racer.kill("SIGKILL");
    started = [];
  });

  async function tell(racer: ChildProcess, order: string, home = "") {
    racer.send({ order, home });
    const [answer] = await once(racer, "message");
    assert.notEqual(typeof answer, "string", answer);
    return answer;
  }

  async function newRacer() {
    const racer = fork(racerScript, { execArgv: [] });
    started.push(racer);
    await tell(racer, "release");
    return racer;
  }

  async function newHolder(home: string) {
    const holder = await newRacer();
    assert.equal(await tell(holder, "try", home), true);
    return holder;
  }

  async function kill(racer: ChildProcess) {
    racer.kill("SIGKILL");
    await once(racer, "exit");
  }

  async function soleWinner(racers: ChildProcess[], home: string) {
    const answers = await Promise.all(racers.map((racer) => tell(racer, "try", home)));
    assert.equal(answers.filter(Boolean).length, 1);
    assert.deepEqual(readdirSync(home), ["lock"]);
    assert.equal(readdirSync(join(home, "lock")).length, 1);
    return answers.indexOf(true);
  }

  async function assertFree(home: string) {
    const lock = await tryLock(home);
    assert.ok(lock);
    assert.equal(await tryLock(home), undefined);
    await lock.release();
  }

  const tenRacers = () => Promise.all(Array.from({ length: 10 }, newRacer));

  it("goes to exactly one of ten racers on a clean home", async () => {
    const racers = await tenRacers();
    for (let round = 0; round < ROUNDS; round++) {
      await tell(racers[await soleWinner(racers, join(scratchFolder(), "home"))], "release");
    }
  });

  it("goes to exactly one of ten racers after its holder is killed", async () => {
    const home = scratchFolder();
    const racers = await tenRacers();
    for (let round = 0; round <= ROUNDS; round++) {
      const winner = await soleWinner(racers, home);
      await kill(racers[winner]);
      racers[winner] = await newRacer();
    }
  });

  it("passes down a line of waiters one at a time as each holder is killed", async () => {
    const home = scratchFolder();
    const holders: ChildProcess[] = [];
    for (const racer of await tenRacers()) void tell(racer, "wait", home).then(() => holders.push(racer));
    for (let turn = 0; turn < 10; turn++) {
      await eventually(() => assert.ok(holders.length > turn));
      assert.equal(await tryLock(home), undefined);
      assert.equal(holders.length, turn + 1);
      await kill(holders[turn]);
    }
  });

  it("stays with a frozen holder whose backlog is full, and passes on when that dies", async () => {
    const home = scratchFolder();
    const holder = await newHolder(home);
    holder.kill("SIGSTOP");
    for (let attempt = 0; attempt < 700; attempt++) assert.equal(await tryLock(home), undefined);
    const [socket] = readdirSync(join(home, "lock"));
    await assert.rejects(once(connect(join(home, "lock", socket)), "connect"), { code: "EAGAIN" });

    const waiting = waitForLock(home, never);
    await assert.rejects(waitForLock(home, AbortSignal.timeout(300)), { name: "TimeoutError" });
    await kill(holder);
    await (await waiting).release();
  });

  it("passes to a waiter on release, and a second release takes nothing from it", async () => {
    const home = scratchFolder();
    const first = await waitForLock(home, never);
    const waiting = waitForLock(home, never);
    await assert.rejects(waitForLock(home, AbortSignal.timeout(50)), { name: "TimeoutError" });
    await first.release();
    const second = await waiting;
    await first.release();
    assert.equal(await tryLock(home), undefined);
    await second.release();
  });

  it("is not kept by a wait that was aborted while taking it", async () => {
    const home = scratchFolder();
    const stop = new AbortController();
    const waiting = waitForLock(home, stop.signal);
    stop.abort(new Error("window closed"));
    await assert.rejects(waiting, /window closed/);
    await assertFree(home);
  });

  it("is released when the worker thread that holds it is terminated", async () => {
    const home = scratchFolder();
    const worker = new Worker(racerScript, { execArgv: [] });
    worker.postMessage({ order: "try", home });
    const [held] = await once(worker, "message");
    const rival = await tryLock(home);
    const waiting = waitForLock(home, never);
    await worker.terminate();
    assert.deepEqual([held, rival], [true, undefined]);
    await (await waiting).release();
  });

  it("is not inherited by the holder's children", async () => {
    const home = scratchFolder();
    const holder = await newHolder(home);
    const childPid = await tell(holder, "spawn");
    await kill(holder);
    await assertFree(home).finally(() => process.kill(childPid, "SIGKILL"));
  });

  it("is one lock by any path to a home, and tells apart long paths that differ only at the end", async () => {
    const parent = join(scratchFolder(), "ünï code ".repeat(15), "x".repeat(200));
    await newHolder(join(parent, "one"));
    const link = join(scratchFolder(), "link");
    symlinkSync(join(parent, "one"), link);
    assert.equal(await tryLock(link), undefined);
    await assertFree(join(parent, "two"));
  });

  it("is free in a copy of a locked home, even one whose socket became a plain file", async () => {
    const home = scratchFolder();
    await newHolder(home);
    const copy = join(scratchFolder(), "copy");
    execFileSync("cp", ["-a", home, copy]);
    await assertFree(copy);
    writeFileSync(join(copy, "lock", readdirSync(join(home, "lock"))[0]), "");
    await assertFree(copy);
    assert.equal(await tryLock(home), undefined);
  });

  it("clears away what crashed candidates left, and nothing else", async () => {
    const home = scratchFolder();
    mkdirSync(join(home, `lock-${"a".repeat(24)}`, "socket"), { recursive: true });
    mkdirSync(join(home, "lock-notes"));
    await assertFree(home);
    assert.deepEqual(readdirSync(home, { recursive: true }).sort(), ["lock", "lock-notes"]);
  });

  it("refuses a lock folder that is a link, and leaves its target alone", async () => {
    const [home, target] = [scratchFolder(), scratchFolder()];
    writeFileSync(join(target, "work"), "kept");
    symlinkSync(target, join(home, "lock"));
    await assert.rejects(tryLock(home), { code: "storage", message: /Could not lock/ });
    assert.equal(readFileSync(join(target, "work"), "utf8"), "kept");
  });
});
