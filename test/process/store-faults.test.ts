import assert from "node:assert/strict";
import { join } from "node:path";
import { intercept, MemoryDisk, systemError } from "../support/faulty-disk";
import {
  add,
  FOLDER,
  FORMAT_2,
  flipBit,
  HOME,
  journalsOn,
  numbered,
  open,
  PREVIOUS,
  SNAPSHOT,
  textsIn,
} from "../unit/store/notes";
import { archiveIn, checkSurvivor, liveOneLife } from "../unit/store/workload";

const POWER_LOSSES = [
  { contents: "lost", names: "lost" },
  { contents: "lost", names: "kept" },
  { contents: "torn", names: "kept" },
  { contents: "kept", names: "newest" },
  { contents: "kept", names: "kept" },
];

/** Runs `work` once, and returns each different disk that a power cut during it could leave, with what was said by then. */
async function crashesDuring(disk, work) {
  const crashes = new Map();
  const outcomes = [];
  const cutPower = (moment) => {
    for (const loss of POWER_LOSSES) {
      const left = disk.afterPowerLoss(loss);
      const state = [...left.contents()].map(([path, bytes]) => path + bytes.toString("latin1")).sort();
      const label = `${moment} with ${JSON.stringify(loss)}`;
      crashes.set(state.join() + outcomes.length, { disk: left, outcomes: [...outcomes], label });
    }
  };
  const watched = intercept(disk, (step) => {
    step.perform();
    cutPower(`after ${step.name} ${step.path}`);
  });
  await work(watched, (outcome) => {
    outcomes.push(outcome);
    cutPower("after an answer");
  });
  return [...crashes.values()];
}

async function checkEach(cases, atLeast, check) {
  assert.ok(cases.length >= atLeast, `only ${cases.length} cases`);
  for (const one of cases) {
    await check(one).catch((error) => assert.fail(`${one.label}: ${error.stack}`));
  }
}

describe("the store under faults", function () {
  this.timeout(60_000);

  it("keeps what it acknowledged when the power goes after any step", async () => {
    const crashes = await crashesDuring(new MemoryDisk(), (disk, report) => liveOneLife(disk, HOME, report));
    await checkEach(crashes, 60, ({ disk, outcomes }) => checkSurvivor(disk, HOME, outcomes));
  });

  it("can rebuild from the previous snapshot after a power cut at any step", async () => {
    const crashes = await crashesDuring(new MemoryDisk(), (disk, report) => liveOneLife(disk, HOME, report));
    const withTwoSnapshots = crashes.filter(({ disk }) => disk.sizeBytes(PREVIOUS));
    await checkEach(withTwoSnapshots, 50, async ({ disk, outcomes }) => {
      flipBit(disk, SNAPSHOT);
      const store = await open(disk, { migrations: FORMAT_2 });
      assert.match(store.recovery, /Nothing is missing/);
      await store.acknowledgeRecovery();
      await store.close();
      await checkSurvivor(disk, HOME, outcomes);
    });
  });

  for (const [how, before] of [
    ["is torn or not done", (step) => step.performHalf()],
    ["is done", (step) => step.perform()],
  ]) {
    it(`keeps what it acknowledged, and nothing that it refused, when any step reports failure and ${how}`, async () => {
      const steps = [];
      const counting = intercept(new MemoryDisk(), (step) => {
        steps.push({ index: steps.length, label: `step ${steps.length}, ${step.name} ${step.path}` });
        step.perform();
      });
      await liveOneLife(counting, HOME, () => {});
      await checkEach(steps, 60, async ({ index }) => {
        const disk = new MemoryDisk();
        const outcomes = [];
        let count = 0;
        let afterRefusal: MemoryDisk | undefined;
        const failing = intercept(disk, (step) => {
          if (count++ !== index) return step.perform();
          before(step);
          throw systemError("EIO");
        });
        await liveOneLife(failing, HOME, (outcome) => {
          outcomes.push(outcome);
          if (outcome.kind === "refused") afterRefusal = disk.afterPowerLoss(POWER_LOSSES[0]);
        });
        const refused = outcomes.filter(({ kind }) => kind === "refused");
        assert.ok(outcomes.length === 8 && refused.length <= 2, "one fault refuses at most one sync's transactions");
        if (afterRefusal) await checkSurvivor(afterRefusal, HOME, refused);
        await checkSurvivor(disk.afterPowerLoss(POWER_LOSSES[0]), HOME, outcomes);
      });
    });
  }

  it("keeps what it acknowledged when the power goes during a snapshot of a running store", async () => {
    const disk = new MemoryDisk();
    const pairs = numbered(500).flatMap((name) => [`${name} first`, `${name} second`]);
    await (await open(disk)).close();
    const crashes = await crashesDuring(disk, async (watched, report) => {
      await add(await open(watched), ...pairs);
      report({ kind: "acknowledged", texts: pairs });
    });
    assert.equal(journalsOn(disk).length, 2);
    await checkEach(crashes, 8, async ({ disk, outcomes }) => {
      const found = textsIn(await open(disk));
      assert.deepEqual(found, outcomes.length > 0 || found.length > 0 ? pairs : []);
    });
  });

  it("never loses to a power cut what it showed after replaying a record that a killed process had not synced", async () => {
    const disk = new MemoryDisk();
    let killed = false;
    const dying = intercept(disk, (step) => {
      if (killed) throw systemError("EIO");
      step.perform();
      killed = step.name === "append";
    });
    await assert.rejects(add(await open(dying), "unsynced"));
    disk.capacityBytes = disk.usedBytes;
    assert.deepEqual(textsIn(await open(disk)), ["unsynced"]);
    const store = await open(disk.afterPowerLoss(POWER_LOSSES[0]));
    assert.deepEqual([textsIn(store), store.recovery], [["unsynced"], undefined]);
  });

  for (const damaged of ["snapshot", "journal", "snapshot and journal"]) {
    it(`reports a damaged ${damaged} and keeps a copy when the power goes at any step of the repair`, async () => {
      const live = new MemoryDisk();
      const first = await open(live);
      await add(first, "one");
      await add(first, "two");
      await first.close();
      await add(await open(live), "three");
      const paths = [];
      if (damaged.includes("snapshot")) paths.push(SNAPSHOT);
      if (damaged.includes("journal")) paths.push(journalsOn(live).at(paths.length > 0 ? 0 : 1));
      for (const path of paths) flipBit(live, path, live.sizeBytes(path) - 9);
      const evidence = paths.map((path) => live.read(path));
      const expected = { snapshot: ["one", "two", "three"], journal: ["one", "two"] }[damaged] ?? ["one"];

      const crashes = await crashesDuring(live.afterPowerLoss(POWER_LOSSES.at(-1)), (disk) => open(disk));
      await checkEach(crashes, 6, async ({ disk }) => {
        const store = await open(disk);
        assert.match(store.recovery, damaged === "snapshot" ? /Nothing is missing/ : /may be missing/);
        assert.deepEqual(textsIn(store), expected);
        const copies = disk.list(join(FOLDER, "set-aside")).map((name) => disk.read(join(FOLDER, "set-aside", name)));
        for (const bytes of evidence) assert.ok(copies.some((copy) => copy.equals(bytes)));
      });
    });
  }

  it("takes a snapshot early when the journal is large", async () => {
    const disk = new MemoryDisk();
    await add(await open(disk), "large", "x".repeat(16 * 1024 * 1024));
    assert.ok(disk.read(SNAPSHOT).includes("large"));
  });

  it("never archives a row that the journal goes on to refuse", async () => {
    const disk = new MemoryDisk();
    const noAppends = intercept(disk, (step) => {
      if (step.name === "append" && step.path.endsWith(".journal")) throw systemError("ENOSPC");
      step.perform();
    });
    const store = await open(noAppends);
    const archive = archiveIn(HOME, store, disk);
    void add(store, "refused");
    await assert.rejects(archive.moveOld({ keep: 0 }), { code: "storage" });
    assert.deepEqual(archive.page({ limit: 5 }), []);
  });
});
