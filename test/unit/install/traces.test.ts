import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installCommand } from "../../../src/overseer/install/path-command";
import { installService } from "../../../src/overseer/install/service";
import { removeTraces } from "../../../src/overseer/install/traces";
import { scratchMachine } from "./scratch-machine";

describe("removing traces", () => {
  for (const platform of ["linux", "darwin"] as const) {
    it(`leaves the user's folder as it was on ${platform}, and finds nothing to do a second time`, async () => {
      const machine = scratchMachine(platform);
      mkdirSync(join(machine.userHome, ".local"));
      installCommand(machine);
      await installService(machine);
      await installService({ ...machine, env: { PATH: "/newer" } });
      const installed = machine.leftBehind().filter((path) => path !== ".local");
      const { removed, kept } = await removeTraces(machine);
      assert.deepEqual(removed.sort(), installed.map((path) => join(machine.userHome, String(path))).sort());
      assert.deepEqual([kept, machine.leftBehind()], [[], [".local"]]);
      assert.deepEqual(await removeTraces(machine), { removed: [], kept: [] });
    });

    it(`stops the service last on ${platform}, so that the daemon itself can do the removing`, async () => {
      const machine = scratchMachine(platform);
      const { name } = await installService(machine);
      installCommand(machine);
      const leftAtStop: unknown[] = [];
      const run = (command: string, args: string[]) => {
        if (/stop|bootout/.test(args.join()) && args.join().includes(name)) leftAtStop.push(machine.leftBehind());
        return machine.run(command, args);
      };
      await removeTraces({ ...machine, run });
      assert.deepEqual(leftAtStop, [[]]);
    });
  }

  it("keeps a file that the person changed, and the folders around it", async () => {
    const machine = scratchMachine();
    const { path } = installCommand(machine);
    writeFileSync(path, "mine");
    const { removed, kept } = await removeTraces(machine);
    assert.deepEqual([removed, kept.map((each) => each.path)], [[], [path, dirname(path), dirname(dirname(path))]]);
    assert.match(kept[0].reason, /changed since/);
    assert.equal(readFileSync(path, "utf8"), "mine");
  });

  it("passes over what is gone already, or was recorded and never made", async () => {
    const machine = scratchMachine();
    installCommand(machine);
    await installService(machine);
    rmSync(machine.userHome, { recursive: true });
    Object.assign(machine.failures, { disable: 1, stop: 5 });
    assert.deepEqual(await removeTraces(machine), { removed: [], kept: [] });
  });

  it("removes the unit when systemd cannot be reached, and tries the stop again next time", async () => {
    const machine = scratchMachine();
    const { name } = await installService(machine);
    Object.assign(machine.failures, { disable: 1, stop: 1 });
    const { kept } = await removeTraces(machine);
    assert.match(kept.map((each) => each.reason).join(), /^The service may still be running \(stop failed\)/);
    assert.deepEqual(machine.leftBehind(), []);
    machine.failures.stop = 0;
    machine.commands.length = 0;
    assert.deepEqual((await removeTraces(machine)).kept, []);
    assert.deepEqual(machine.commands, [`systemctl --user stop --no-block ${name}`]);
  });

  it("carries along a kind that a later version recorded", async () => {
    const machine = scratchMachine();
    const record = { traces: [{ kind: "later", path: machine.cliPath, detail: 1 }], more: true };
    writeFileSync(join(machine.home, "traces.json"), JSON.stringify(record));
    installCommand(machine);
    assert.match((await removeTraces(machine)).kept[0].reason, /Update Overseer/);
    assert.deepEqual(JSON.parse(readFileSync(join(machine.home, "traces.json"), "utf8")), record);
    assert.ok(existsSync(machine.cliPath));
  });

  for (const damaged of ["", '{"traces":[{"kind":"fi', "null", '{"traces":[{"kind":"file"}]}']) {
    it(`neither installs nor removes, and keeps the record, when that reads '${damaged}'`, async () => {
      const machine = scratchMachine();
      const path = join(machine.home, "traces.json");
      writeFileSync(path, damaged);
      const error = { code: "storage", message: /traces\.json cannot be read.*Repair it/s };
      assert.throws(() => installCommand(machine), error);
      await assert.rejects(installService(machine), error);
      await assert.rejects(removeTraces(machine), error);
      assert.deepEqual([readFileSync(path, "utf8"), machine.leftBehind()], [damaged, []]);
    });
  }
});
