import assert from "node:assert/strict";
import { setImmediate as nextTick } from "node:timers/promises";
import { Changes } from "../../../src/overseer/api/changes";
import { wakeOnChanges } from "../../../src/overseer/host/waking";
import { Keeper } from "../../../src/overseer/schedules/keeper";
import { systemDisk } from "../../../src/overseer/store/disk";
import { openStore } from "../../../src/overseer/store/open-store";
import { FakeClock } from "../../support/fake-clock";
import { intercept, systemError } from "../../support/faulty-disk";
import { scratchFolder } from "../../support/scratch";

describe("waking the keeper", () => {
  it("on a full disk, waits for a pause or a saved change, and not for the end of its own failed attempt", async () => {
    let [isFull, passes] = [false, 0];
    const disk = intercept(systemDisk, (step) => {
      if (isFull && step.name === "append") throw systemError("ENOSPC");
      step.perform();
    });
    const [clock, log] = [new FakeClock(), () => {}];
    const migrations = [["CREATE TABLE notes (text TEXT)"]];
    const store = await openStore({ folder: scratchFolder("store"), migrations, disk, clock, log });
    const changes = new Changes(clock);
    store.onChange((tables) => changes.announce(tables));
    wakeOnChanges(new Keeper({ count: () => void passes++ }, clock, log), store, changes);
    async function wakes(act: () => unknown) {
      const before = passes;
      act();
      for (let tick = 0; tick < 5; tick++) await nextTick();
      return passes > before;
    }
    const write = () => store.run("INSERT INTO notes VALUES ('a')");
    const announce = (topic: string) => () => changes.announce([topic]);

    assert.deepEqual([await wakes(announce("runs")), await wakes(announce("transcripts"))], [true, false]);
    isFull = true;
    assert.deepEqual([await wakes(write), await wakes(announce("runs"))], [false, false]);
    assert.equal(await wakes(announce("settings")), true);
    isFull = false;
    assert.deepEqual([await wakes(write), await wakes(announce("runs"))], [true, true]);
    await store.close();
  });
});
