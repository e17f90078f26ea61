import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { systemClock } from "../../src/overseer/base/clock";
import { homePaths } from "../../src/overseer/base/home";
import { MIGRATIONS } from "../../src/overseer/host/migrations";
import { launcherPath, writeLauncher } from "../../src/overseer/install/launcher";
import { systemDisk } from "../../src/overseer/store/disk";
import { openStore } from "../../src/overseer/store/open-store";
import { CLI_PATH, scratchHome } from "../support/daemon";

describe("the daemon", () => {
  let fleet: ReturnType<typeof scratchHome>;
  let window: Worker | undefined;

  const hostPid = async () => (await fleet.person.call("host.status", {}, { noHostMs: 15_000 })).pid;

  /** The host's thread, as an editor window starts it. */
  function openWindow() {
    const workerData = { home: fleet.home, runtime: process.execPath, cliPath: CLI_PATH };
    window = new Worker(join(dirname(CLI_PATH), "node", "worker.mjs"), { workerData, env: fleet.env, execArgv: [] });
    return window;
  }

  beforeEach(() => {
    fleet = scratchHome();
  });
  afterEach(async () => {
    await fleet.stop();
    await window?.terminate();
  });

  it("stops in good order on each signal, and keeps what it was told", async () => {
    const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
    for (const signal of signals) {
      const daemon = await fleet.startDaemon();
      await fleet.person.call("inbox.alert", { title: signal });
      const { code, stderr } = await daemon.kill(signal);
      assert.deepEqual([code, stderr, fleet.endpoint()], [0, "", undefined]);
    }
    await fleet.startDaemon();
    assert.deepEqual(
      (await fleet.json(["inbox"])).map((card) => card.title),
      signals,
    );
  });

  it("is stopped by daemon stop, which leaves another daemon to take over and says so", async () => {
    const [first, second] = [await fleet.startDaemon(), await fleet.startDaemon()];
    assert.match((await fleet.run(["daemon", "stop"])).stdout, new RegExp(`Another \\(process ${second.pid}\\)`));
    assert.deepEqual([(await first.closed).code, await hostPid()], [0, second.pid]);
    assert.deepEqual(await fleet.run(["daemon", "stop"]), { code: 0, stdout: "The daemon has stopped.\n", stderr: "" });
    assert.equal((await fleet.run(["status"])).code, 2);
  });

  it("is stopped while it waits behind a window, which daemon stop leaves alone", async () => {
    openWindow();
    assert.equal(await hostPid(), process.pid);
    const waiting = await fleet.startDaemon();
    writeFileSync(join(homePaths(fleet.home).waitingDaemons, "1.json"), "{ damaged");
    assert.equal((await fleet.run(["daemon", "stop"])).code, 0);
    assert.equal((await waiting.closed).code, 0);
    const again = await fleet.run(["daemon", "stop"]);
    assert.deepEqual([again.code, await hostPid()], [1, process.pid]);
    assert.match(again.stderr, /editor window, not a daemon/);
  });

  it("takes over from a window that closes, and hands over to one when it stops", async () => {
    const first = openWindow();
    await fleet.person.call("inbox.alert", { title: "Kept" }, { noHostMs: 15_000 });
    const daemon = await fleet.startDaemon();
    first.postMessage("stop");
    await once(first, "exit");
    assert.equal(await hostPid(), daemon.pid);
    openWindow();
    await fleet.run(["daemon", "stop"]);
    assert.deepEqual([await hostPid(), (await fleet.json(["inbox"]))[0].title], [process.pid, "Kept"]);
  });

  it("can be stopped by a command of another protocol, as the advice to restart it needs", async () => {
    const daemon = await fleet.startDaemon();
    const older = { ...fleet.endpoint(), protocol: 0, version: "0.0.1" };
    writeFileSync(homePaths(fleet.home).endpoint, JSON.stringify(older));
    const { code, stderr } = await fleet.run(["inbox"]);
    assert.equal(code, 2);
    assert.match(stderr, /Update the host: restart the daemon/);
    assert.deepEqual([(await fleet.run(["daemon", "stop"])).code, (await daemon.closed).code], [0, 0]);
  });

  it("rebuilds a damaged snapshot with nothing lost, and says so on one card", async () => {
    const first = await fleet.startDaemon();
    await fleet.person.call("inbox.alert", { title: "Kept" });
    await first.kill("SIGTERM");
    const snapshot = join(homePaths(fleet.home).store, "overseer.sqlite");
    writeFileSync(snapshot, readFileSync(snapshot).fill(0, 5000, 9000));
    await (await fleet.startDaemon()).kill();
    await fleet.startDaemon();
    const [kept, repaired, ...more] = await fleet.json(["inbox"]);
    assert.deepEqual([kept.title, repaired.title, more], ["Kept", "Overseer repaired its damaged store", []]);
    assert.match(repaired.body, /set-aside/);
  });

  it("refuses a newer version's store, and touches neither it nor that version's launcher", async () => {
    const folder = homePaths(fleet.home).store;
    const migrations = [...MIGRATIONS, ["CREATE TABLE later (id TEXT)"]];
    await (await openStore({ folder, migrations, disk: systemDisk, clock: systemClock, log() {} })).close();
    writeLauncher({ home: fleet.home, runtime: process.execPath, cliPath: "/newer/dist/cli.js" });
    const contents = () =>
      [...readdirSync(folder).map((name) => join(folder, name)), launcherPath(fleet.home)].map((path) => [
        path,
        readFileSync(path),
      ]);
    const before = contents();
    const { code, stderr } = await fleet.run(["daemon"]);
    assert.match(stderr, /^overseer: .* newer version of Overseer .* Nothing was changed\. Update Overseer\.\n$/);
    assert.deepEqual([code, contents(), fleet.endpoint()], [1, before, undefined]);
  });

  it("says what is wrong with a home that is not a folder", async () => {
    const file = join(fleet.userHome, "notes.txt");
    writeFileSync(file, "Mine");
    const { code, stderr } = await fleet.run(["daemon"], { env: { OVERSEER_HOME: file } });
    assert.deepEqual([code, readFileSync(file, "utf8")], [1, "Mine"]);
    assert.match(stderr, /^overseer: Could not lock .*notes\.txt.*set OVERSEER_HOME/);
  });
});
