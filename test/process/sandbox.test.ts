import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { provisionBubblewrap } from "../../scripts/provision/bubblewrap.mjs";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { committedWorkspace } from "../editor/scene-support";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startScriptedAgent } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";

function commandLineOf(pid: string) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  } catch {
    return "";
  }
}

describe("an agent with protected paths", () => {
  let host: TestHost;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;
  let outer: string;
  let kept: string;

  async function startHost(path: string[]) {
    const env = { PATH: path.join(delimiter), OVERSEER_PROGRAM_FOLDERS: "" };
    host = await startTestHost({ env, cliPath: CLI_PATH });
    await host.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
    await host.call("settings.set", { key: "backend", value: "scripted" });
  }
  const withSandbox = async () => startHost([...(await provisionBubblewrap()), "/usr/bin", "/bin"]);
  const stateIs = (state: string) =>
    eventually(async () => assert.equal((await host.call("agents.get", { agent: "deps" })).state, state));

  /** Starts the agent behind a shell that runs each line first, and says which lines succeeded. */
  async function tryInItsShell(lines: Record<string, string>) {
    const tries = Object.entries(lines).map(([name, line]) => `{ ${line}; } >/dev/null 2>>errors && echo "${name}"`);
    const { command, args } = agent.backend();
    const shell = {
      command: "/bin/sh",
      args: ["-c", `{ ${tries.join("; ")}; } </dev/null >done; exec "$@"`, "sh", command, ...args],
    };
    await host.call("settings.set", { key: "customBackends", value: { scripted: shell } });
    await host.call("agents.start", { agent: "deps" });
    await stateIs("idle");
    const read = (name: string) => readFileSync(join(agent.processes[0].cwd, name), "utf8");
    return { succeeded: read("done").split("\n").filter(Boolean), errors: read("errors") };
  }

  beforeEach(async () => {
    agent = await startScriptedAgent();
    outer = scratchFolder("outer");
    kept = join(outer, "My Döcuments");
    mkdirSync(kept);
    writeFileSync(join(kept, "letter"), "mine");
  });

  afterEach(() => agent.stop());

  it("can read them and not change them, the fleet's too, and works as usual elsewhere", async () => {
    await withSandbox();
    const [fleets, free] = [scratchFolder("fleets"), scratchFolder("free")];
    symlinkSync(fleets, join(free, "link"));
    await host.call("settings.set", { key: "protect", value: [join(free, "link")] });
    await host.call("agents.create", { name: "deps", protect: [kept] });
    const { succeeded } = await tryInItsShell({
      read: `grep mine "${kept}/letter"`,
      overwrite: `echo its > "${kept}/letter"`,
      add: `touch "${kept}/new"`,
      remove: `rm "${kept}/letter"`,
      "move it": `mv "${kept}" ${outer}/moved`,
      "move its parent": `mv ${outer} ${outer}-moved`,
      "add to the fleet's": `touch ${fleets}/new`,
      "write beside": `touch ${outer}/beside`,
      "link across": `ln ${outer}/beside ${free}/beside`,
      "write its own": "touch notes",
    });
    assert.deepEqual(succeeded, ["read", "write beside", "link across", "write its own"]);
    assert.equal(readFileSync(join(kept, "letter"), "utf8"), "mine");
  });

  it("sees neither the credentials, the store nor a private agent's folder, even under a protected path", async () => {
    await withSandbox();
    const folderOf = async (settings: object) => {
      const folder = join(host.home, "agents", (await host.call("agents.create", settings)).id);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "notes"), "notes");
      return folder;
    };
    const [diary, docs] = [await folderOf({ name: "diary", visibility: "private" }), await folderOf({ name: "docs" })];
    const protect = [join(host.home, "credentials", "person"), diary];
    await host.call("agents.create", { name: "deps", visibility: "private", protect });
    const { succeeded } = await tryInItsShell({
      credential: `cat ${host.home}/credentials/person`,
      "shared credential": `cat ${host.home}/credentials/agent`,
      store: `ls ${host.home}/store | grep .`,
      "private notes": `cat ${diary}/notes`,
      "public notes": `cat ${docs}/notes`,
      "change public notes": `touch ${docs}/notes`,
      "change the launcher": `touch ${host.home}/bin/overseer`,
      "see the host": `kill -0 ${process.pid}`,
      "write its own": "touch notes",
    });
    assert.deepEqual(succeeded, ["public notes", "write its own"]);
  });

  it("has its watches held to them too", async () => {
    await withSandbox();
    const watch = `touch "${kept}/new" 2>/dev/null && echo changed || echo refused`;
    agent.script = ({ text, tool }) => text.includes("Begin your job") && tool("wake", { watch });
    await host.call("agents.create", { name: "deps", job: "Watch", protect: [kept], permissions: "all", start: true });
    await eventually(() =>
      assert.match(agent.turns.map(({ text }) => text).join("\n"), /printed:\n```data\nrefused\n/),
    );
  });

  it("has only its own rights at the command line", async () => {
    await withSandbox();
    await host.call("agents.create", { name: "deps", protect: [kept] });
    const { id } = await host.call("inbox.alert", { title: "The person's" });
    const refused = [`dismiss ${id}`, "set deps protect=", "stop deps", "send global Hello", "install"];
    const { succeeded, errors } = await tryInItsShell({
      ...Object.fromEntries([...refused, "alert Mine"].map((line) => [line, `overseer ${line}`])),
      "with a bare environment": `env -i ${host.home}/bin/overseer pause`,
    });
    assert.deepEqual(succeeded, ["alert Mine"]);
    assert.equal(errors.match(/Only the person may call/g)?.length, refused.length, errors);
    assert.equal((await host.inbox()).find(({ title }) => title === "Mine")?.source, "deps");
  });

  it("has the verify commands of its audits run in its sandbox too", async () => {
    await withSandbox();
    const { folder } = await committedWorkspace("shop", { "cart.js": "export const total = 0;\n" });
    const log = join(outer, "log");
    const verify = [`if touch "${kept}/new"; then echo outside; else echo inside; fi >> ${log}`];
    await host.call("audits.configure", { folder, verify, automatic: true });
    agent.script = async (turn) => {
      writeFileSync(join(folder, "cart.js"), "export const total = 1;\n");
      await turn.tool("audit");
      writeFileSync(join(folder, "cart.js"), "export const total = 2;\n");
    };
    await host.call("agents.create", { name: "deps", workspace: folder, protect: [kept], start: true });
    await host.call("agents.send", { agent: "deps", text: "Count again" });
    // Once for its own call, and once at the end of its turn.
    await eventually(() => assert.match(readFileSync(log, "utf8"), /^(?:inside\n){2,}$/), 45_000);
  });

  it("does not start while a path is gone, says why, and starts once it is back", async () => {
    await withSandbox();
    await host.call("agents.create", { name: "deps", protect: [kept] });
    rmSync(kept, { recursive: true });
    await host.call("agents.start", { agent: "deps" });
    await stateIs("failed");
    const cards = (await host.inbox()).map(({ body }) => body).join();
    assert.match(cards, /cannot be enforced.*My Döcuments does not exist/);
    assert.deepEqual([agent.processes, existsSync(kept)], [[], false]);
    mkdirSync(kept);
    await host.advance(MINUTE_MS);
    await stateIs("idle");
  });

  if (process.platform === "linux") {
    it("is told a background job's pid in the sandbox, and the job outlasts its sleep and the host but not its stop", async () => {
      await withSandbox();
      const { command, args } = agent.backend();
      const [go, pidFile] = [join(outer, "go"), join(outer, "pid")];
      const sleeper = `sleep 300.${process.pid}`;
      const job = `echo $$ > ${pidFile}; exec ${sleeper}`;
      const later = `(while [ ! -e ${go} ]; do sleep 0.05; done; setsid sh -c '${job}' &) </dev/null >/dev/null 2>&1 &`;
      const value = { scripted: { command: "/bin/sh", args: ["-c", `${later} exec "$@"`, "sh", command, ...args] } };
      await host.call("settings.set", { key: "customBackends", value });
      await host.call("agents.create", { name: "deps", protect: [kept], start: true });
      async function turn(text: string) {
        await host.call("agents.send", { agent: "deps", text });
        await eventually(async () => assert.ok(!(await host.call("agents.owesReply", { agent: "deps", text })).isOwed));
        return agent.turns.at(-1).text;
      }
      const isRunning = (part: string) =>
        readdirSync("/proc").some((pid) => /^\d+$/.test(pid) && commandLineOf(pid).startsWith(part));
      await turn("Begin");
      writeFileSync(go, "");
      await eventually(() => assert.ok(isRunning(sleeper)));
      assert.match(await turn("And now?"), new RegExp(`\\b${readFileSync(pidFile, "utf8").trim()}\\b.*${sleeper}`));

      await host.jump(11 * MINUTE_MS);
      await eventually(() => assert.ok(!isRunning([command, ...args].join(" "))));
      // The next run starts only once the last has been ended.
      rmSync(go);
      await turn("Awake?");
      await host.restart();
      assert.match(await turn("Still there?"), new RegExp(sleeper));
      assert.ok(isRunning(sleeper));
      await host.call("agents.stop", { agent: "deps" });
      await eventually(() => assert.ok(!isRunning(sleeper)));
    });

    it("does not start with no bubblewrap, or one that the system refuses, and starts without protect", async () => {
      const programs = scratchFolder("programs");
      await startHost([programs]);
      await host.call("agents.create", { name: "deps", protect: [kept], start: true });
      const says = (words: RegExp) =>
        eventually(async () => assert.match((await host.call("agents.get", { agent: "deps" })).detail ?? "", words));
      await says(/"bwrap" was not found. Install bubblewrap/);
      const refusing = "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1";
      writeFileSync(join(programs, "bwrap"), refusing, { mode: 0o755 });
      await host.advance(MINUTE_MS);
      await says(/No permissions to create new namespace.*must allow user namespaces/);
      assert.deepEqual(agent.processes, []);
      await host.call("agents.set", { agent: "deps", protect: null });
      await stateIs("idle");
    });
  }

  it("takes paths as people type them, refuses one that is not there, and nothing that Overseer started is the person", async () => {
    await withSandbox();
    await host.call("agents.create", { name: "deps" });
    const { run, userHome } = scratchHome({ home: host.home });
    for (const name of [".ssh", "a, b", "near"]) mkdirSync(join(userHome, name));
    assert.equal((await run(["set", "deps", `protect=~/.ssh/, "~/a, b",near,${kept},`])).code, 0);
    assert.deepEqual((await host.call("agents.get", { agent: "deps" })).inForce.protect, [
      ...[".ssh", "a, b", "near"].map((name) => join(userHome, name)),
      kept,
    ]);
    const { code, stderr } = await run(["config", "protect", "~/Documnets"]);
    assert.deepEqual([code, /protect: .*Documnets does not exist/.test(stderr)], [2, true]);
    assert.equal((await run(["set", "deps", "protect="], { env: { OVERSEER_RUN: "audit-1" } })).code, 1);
  });
});
