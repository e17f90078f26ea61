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

/** Has the host run a command that hangs. `auditor` is the process that the host runs its audits in. */
async function hangingAudit({ person }, hostPid: number) {
  const check = hangingProgram();
  const repository = gitRepository({ "a.txt": "a\n" });
  repository.write({ "a.txt": "b\n" });
  const verify = [[check.command, ...check.args].map((word) => `'${word}'`).join(" ")];
  await person.call("audits.configure", { folder: repository.root, verify });
  const outcome = person.call("audits.run", { folder: repository.root }, ONCE).catch((error) => error);
  const command = await check.started();
  const lineage = await lineageOf(command.pid);
  const auditor = lineage[lineage.findIndex(({ pid }) => pid === hostPid) - 1];
  return { outcome, command, auditor, folder: repository.root };
}

describe("the audit's process", () => {
  async function begin() {
    const home = scratchHome({ env: { PATH: process.env.PATH } });
    afterThisTest(home.stop);
    const daemon = await home.startDaemon();
    return { home, daemon, ...(await hangingAudit(home, daemon.pid)) };
  }

  it("ends its commands and itself when the host is killed", async () => {
    const { daemon, command, auditor } = await begin();
    await daemon.kill();
    await eventually(async () => assert.deepEqual(await stillRunning([command, auditor]), []));
  });

  it("fails the audit by name when it is killed, leaves no command running, and starts again", async () => {
    const { home, outcome, command, auditor, folder } = await begin();
    process.kill(auditor.pid, "SIGKILL");
    assert.match((await outcome).message, /The audit's process failed: it ended with/);
    if (process.platform === "linux") assert.deepEqual(await stillRunning([command]), []);
    await home.person.call("audits.configure", { folder, verify: ["exit 0"] });
    assert.match(JSON.stringify(await home.person.call("audits.run", { folder })), /"status":"verified"/);
  });
});

describe("a process that belongs to no session", () => {
  it("is ended by the next host, be it a backend that is asked for its models or an audit's command", async () => {
    const home = scratchHome({ env: { PATH: process.env.PATH } });
    afterThisTest(home.stop);
    const daemon = await home.startDaemon();
    const { started, ...backend } = hangingProgram();
    await home.person.call("settings.set", { key: "customBackends", value: { mute: backend } });
    const calls = [home.person.call("models.list", { backend: "mute" }, ONCE).catch(() => {})];
    const left = [await started()];
    // Only the marker finds an audit's command, and only Linux shows that.
    const audit = process.platform === "linux" ? await hangingAudit(home, daemon.pid) : undefined;
    if (audit) {
      left.push(audit.command);
      // So that it dies with the host, and cannot end the command itself.
      process.kill(audit.auditor.pid, "SIGSTOP");
    }
    // Its answer waits for the sync of all that came before.
    await home.person.call("host.status", {});
    await daemon.kill();
    if (audit) process.kill(audit.auditor.pid, "SIGKILL");
    await Promise.all([...calls, audit?.outcome]);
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
