import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { startScriptedAgent } from "../../support/scripted-agent";

const isRunning = async (pid: number) => (await lineageOf(pid)).length > 0;

describe("a standing agent's detached job", () => {
  let fleet: ReturnType<typeof scratchHome>;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;

  async function turn(text: string) {
    await fleet.person.call("agents.send", { agent: "bot", text });
    await eventually(async () =>
      assert.ok(!(await fleet.person.call("agents.owesReply", { agent: "bot", text })).isOwed),
    );
    return agent.turns.at(-1).text;
  }

  /** A daemon whose agent has started a job after its first turn. Its backend would outlive a killed host. */
  async function startJob() {
    fleet = scratchHome({ env: { PATH: "/usr/bin:/bin" } });
    agent = await startScriptedAgent();
    const daemon = await fleet.startDaemon();
    const workspace = scratchFolder("work");
    const { command, args } = agent.backend("stubborn");
    const job = "setsid sh -c 'echo $$ >pid; exec sleep 120' &";
    const later = `[ -e go ] || (until [ -e go ]; do sleep 0.05; done; ${job}) </dev/null >/dev/null 2>&1 &`;
    const value = { scripted: { command: "/bin/sh", args: ["-c", `${later} exec "$@"`, "sh", command, ...args] } };
    await fleet.person.call("settings.set", { key: "customBackends", value });
    await fleet.person.call("agents.create", { name: "bot", backend: "scripted", workspace, start: true });
    await turn("Begin");
    writeFileSync(join(workspace, "go"), "");
    const pid = await eventually(() => Number(readFileSync(join(workspace, "pid"), "utf8")) || assert.fail("No pid."));
    await eventually(async () =>
      assert.ok((await lineageOf(pid)).every((each) => each.pid !== agent.processes[0].pid)),
    );
    return { daemon, pid };
  }

  afterEach(async () => {
    await fleet.stop();
    await agent.stop();
  });

  it("outlasts a killed host and a stopped one, is listed by the next, and ends with its agent", async () => {
    const { daemon, pid } = await startJob();
    await daemon.kill("SIGKILL");
    const second = await fleet.startDaemon();
    assert.match(await turn("After a crash"), new RegExp(`data\n${pid} sleep 120\n\`\`\``));
    const [first] = agent.processes;
    assert.deepEqual([await isRunning(first.pid), await isRunning(first.childPid)], [false, false]);
    await second.kill("SIGTERM");
    await fleet.startDaemon();
    assert.match(await turn("After a reload"), new RegExp(`data\n${pid} sleep 120\n\`\`\``));
    await fleet.person.call("agents.stop", { agent: "bot" });
    await eventually(async () => assert.equal(await isRunning(pid), false));
  });

  it("ends with a host whose home has gone", async () => {
    const { daemon, pid } = await startJob();
    renameSync(fleet.home, join(scratchFolder("moved"), "home"));
    await daemon.kill("SIGTERM");
    assert.equal(await isRunning(pid), false);
  });
});
