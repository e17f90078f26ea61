import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lineageOf, stillRunning } from "../../src/overseer/base/process-table";
import { endProcess } from "../../src/overseer/base/process-tree";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";
import { afterThisTest, startTestHost } from "../support/test-host";

const ONCE = { lostHostMs: 0 };

/** A program that says its pid in a file, and then neither answers nor ends. */
function hangingProgram() {
  const file = join(scratchFolder("pid"), "pid");
  const script = `require("fs").writeFileSync(process.argv[1], String(process.pid)); setTimeout(() => {}, 60000)`;
  return {
    command: process.execPath,
    args: ["-e", script, file],
    async started() {
      const [id] = await lineageOf(await eventually(() => Number(readFileSync(file, "utf8")) || assert.fail()));
      afterThisTest(() => endProcess(id));
      return id;
    },
  };
}

describe("a process that belongs to no session", () => {
  it("is ended by the next host, be it a backend that is asked for its models or an audit's command", async () => {
    const home = scratchHome({ env: { PATH: process.env.PATH } });
    afterThisTest(home.stop);
    const daemon = await home.startDaemon();
    const [{ started, ...backend }, check] = [hangingProgram(), hangingProgram()];
    await home.person.call("settings.set", { key: "customBackends", value: { mute: backend } });
    const calls = [home.person.call("models.list", { backend: "mute" }, ONCE).catch(() => {})];
    const left = [await started()];
    // Only the marker finds an audit's command, and only Linux shows that.
    if (process.platform === "linux") {
      const repository = gitRepository({ "a.txt": "a\n" });
      repository.write({ "a.txt": "b\n" });
      const verify = [[check.command, ...check.args].map((word) => `'${word}'`).join(" ")];
      await home.person.call("audits.configure", { folder: repository.root, verify });
      calls.push(home.person.call("audits.run", { folder: repository.root }, ONCE).catch(() => {}));
      left.push(await check.started());
    }
    // Its answer waits for the sync of all that came before.
    await home.person.call("host.status", {});
    await daemon.kill();
    await Promise.all(calls);
    assert.deepEqual(await stillRunning(left), left);
    await home.startDaemon();
    await eventually(async () => assert.deepEqual(await stillRunning(left), []));
  });

  it("is ended by a host that stops while a backend lists its models", async () => {
    const host = await startTestHost();
    const { started, ...backend } = hangingProgram();
    await host.call("settings.set", { key: "customBackends", value: { mute: backend } });
    const call = host.person.call("models.list", { backend: "mute" }, ONCE).catch(() => {});
    const id = await started();
    await host.stop();
    assert.deepEqual(await stillRunning([id]), []);
    await call;
  });
});
