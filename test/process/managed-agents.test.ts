import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { lineageOf, stillRunning } from "../../src/overseer/base/process-table";
import { endProcess } from "../../src/overseer/base/process-tree";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { connectMcp } from "../support/mcp-client";
import { startShell } from "../support/pty";
import { scratchFolder } from "../support/scratch";
import { cardIn, FULL_CAPABILITIES, startScriptedAgent } from "../support/scripted-agent";

async function deadProxy() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  await once(server.close(), "close");
  return { HTTP_PROXY: url, http_proxy: url, HTTPS_PROXY: url, ALL_PROXY: url, NODE_USE_ENV_PROXY: "1" };
}

describe("a custom backend under the daemon, with a dead proxy set", () => {
  let fleet: ReturnType<typeof scratchHome>;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;
  let daemon: Awaited<ReturnType<typeof fleet.startDaemon>>;
  const trees = [];

  async function succeed(...args: string[]) {
    const { code, stderr } = await fleet.run(args);
    assert.equal(code, 0, stderr);
  }

  const untilIdle = () =>
    eventually(async () => assert.equal((await fleet.person.call("agents.list", {})).items[0].state, "idle"));

  async function switchOn(backend: object = agent.backend()) {
    await fleet.person.call("settings.set", { key: "customBackends", value: { scripted: backend } as never });
    await fleet.person.call("agents.set", { agent: "global", backend: "scripted" });
    await fleet.person.call("agents.start", { agent: "global" });
    await untilIdle();
  }

  /** Starts an agent that ignores SIGTERM and has a child in a session of its own. */
  async function stubbornTree() {
    await switchOn(agent.backend("stubborn"));
    const [{ pid, childPid }] = agent.processes;
    const tree = [(await lineageOf(pid))[0], (await lineageOf(childPid))[0]];
    trees.push(...tree);
    return tree;
  }

  beforeEach(async () => {
    fleet = scratchHome({ env: await deadProxy() });
    [agent, daemon] = await Promise.all([startScriptedAgent(), fleet.startDaemon()]);
  });
  afterEach(async () => {
    await fleet.stop();
    await agent.stop();
    await Promise.all(trees.splice(0).map(endProcess));
  });

  it("asks at a terminal before an overseer's first start, and makes and assigns others without asking a script", async () => {
    agent.models = ["large", "small"];
    const project = realpathSync(scratchFolder("shop"));
    const env = Object.entries(fleet.env).map(([name, value]) => ({ name, value }));
    const client = await connectMcp({ command: process.execPath, args: [CLI_PATH, "mcp"], env, cwd: project }, "Till");
    await client.call("answers", {}).finally(client.close);
    await fleet.person.call("settings.set", { key: "customBackends", value: { own: agent.backend() } });
    await fleet.person.call("settings.set", { key: "backend", value: "own" });
    const shell = await startShell({ cwd: project, env: fleet.env });
    try {
      shell.type(`'${process.execPath}' '${CLI_PATH}' start global\r`);
      for (const [question, answer] of [
        [/This goes to your backend "own"[\s\S]*Which\?/, "2"],
        [/Leave any projects out/, "1"],
        [/SMALL, the cheapest[\s\S]*Which model/, ""],
      ] as const) {
        await shell.shows(question);
        shell.type(`${answer}\r`);
      }
      await shell.shows(/global is switched on/);
    } finally {
      await shell.stop();
    }
    const { replies, model } = await fleet.json(["settings", "global"]);
    assert.deepEqual([replies, model], ["suggest", "small"]);
    assert.match((await fleet.run(["assign", "Till (MCP)", "global"])).stderr, /Its project is left out/);
    await succeed("leave-out", project, "--undo");
    assert.match(
      (await fleet.run(["new", "Tills", "kind=overseer", "heartbeatMinutes=5"])).stdout,
      /This goes to.*Tills is switched on/s,
    );
    assert.equal((await fleet.run(["assign", "Till (MCP)", "tills"])).stdout, "Tills watches it.\n");
    await succeed("delete", "Tills");
    const untitled = await fleet.run(["new", "kind=overseer", "purpose=Watch the tills", "--no-start"]);
    assert.match(untitled.stdout, /^Tills is saved/m);
    await succeed("delete", "Tills");
    assert.match((await fleet.run(["config", "overseerPerProject", "on"])).stdout, /^This goes to/);
    await succeed("config", "overseerPerProject", "off");
    assert.equal((await fleet.json(["ls"])).at(-1).watcher.name, "global");
  });

  for (const [way, http] of [
    ["HTTP", true],
    ["the stdio bridge", false],
  ] as const) {
    it(`talks with the person and answers a client's question, with its tools over ${way}`, async () => {
      agent.capabilities = { ...FULL_CAPABILITIES, mcpCapabilities: { http } };
      agent.script = async (turn) => {
        if (cardIn(turn)) await turn.tool("reply", { card: cardIn(turn), answer: "Tabs.", reason: "House style." });
        else if (turn.text.includes("Hello")) await turn.tool("ask", { question: "Shall I go on?" });
        else await turn.say("Going on.");
      };
      await succeed("config", "customBackends", JSON.stringify({ own: { ...agent.backend(), env: { TINT: "blue" } } }));
      await succeed("set", "global", "backend=own");
      await succeed("start", "global");
      await succeed("send", "global", "Hello", "there");
      await eventually(async () => assert.equal((await fleet.json(["inbox"]))[0]?.title, "Shall I go on?"));
      await succeed("answer", "global", "By all means");
      await eventually(async () => assert.equal((await fleet.json(["messages", "global"])).at(-1).text, "Going on."));
      assert.match(agent.turns.at(-1).text, /By all means/);

      const env = Object.entries(fleet.env).map(([name, value]) => ({ name, value }));
      const client = await connectMcp({ command: process.execPath, args: [CLI_PATH, "mcp"], env });
      try {
        await client.call("ask", { question: "Tabs or spaces?" });
        await eventually(async () => assert.match((await client.call("answers")).text, /"overseer".*Tabs\./));
      } finally {
        await client.close();
      }
      assert.deepEqual(await fleet.json(["inbox"]), []);
      const [{ env: given }] = agent.processes;
      assert.deepEqual(
        ["url" in agent.opened[0].params.mcpServers[0], given.TINT, given.NO_PROXY],
        [http, "blue", "127.0.0.1"],
      );
    });
  }

  it("runs the command as that agent, which can raise an alert and cannot answer or configure", async () => {
    const { id } = await fleet.person.call("inbox.alert", { title: "The person's" });
    const refused = [
      `answer ${id} yes`,
      `dismiss ${id}`,
      "config paused on",
      "set global job=Rule",
      "daemon stop",
      "install",
    ];
    // With the marker cleared, only its ancestry gives the command away.
    const lines = [...refused, "alert Mine"].map((line) => `OVERSEER_RUN= overseer ${line} >/dev/null; echo "exit $?"`);
    const script = `{ ${lines.join("; ")}; } </dev/null >said 2>&1; exec "$@"`;
    const { command, args } = agent.backend();
    await switchOn({ command: "/bin/sh", args: ["-c", script, "sh", command, ...args] });
    const [{ cwd, env }] = agent.processes;
    const refusals = `(overseer: Only the person may call .* from an overseer\\.\nexit 1\n){${refused.length}}`;
    assert.match(readFileSync(join(cwd, "said"), "utf8"), new RegExp(`^${refusals}exit 0\n$`));

    // One that it left in the background has no ancestry, and only the environment that it inherited.
    assert.equal((await fleet.run(["pause"], { env })).code, 1);
    assert.deepEqual(
      (await fleet.json(["inbox"])).map((card) => card.source),
      ["command line", "global"],
    );
  });

  it("takes a command under a terminal agent for that agent, unless a managed one is nearer", async () => {
    const started = { cli: "claude", pid: process.pid, folder: fleet.userHome, at: Date.now() } as const;
    await new HostClient(fleet.home, "agent").call("terminals.report", { ...started, event: { type: "started" } });
    const [terminal] = (await fleet.person.call("sessions.list", {})).items;
    assert.equal((await fleet.json(["status"])).caller, terminal.name);
    assert.equal((await fleet.run(["pause"])).code, 1);
    await switchOn();
    const headers = { "overseer-pid": String(agent.processes[0].pid) };
    assert.equal((await fleet.person.call("host.status", {}, { headers })).caller, "global");
  });

  it("resumes a turn that SIGKILL cut off in the same backend session, and says that it was interrupted", async () => {
    agent.script = async (turn) => {
      await turn.say(agent.turns.length === 1 ? "Starting." : "Finished.");
      if (agent.turns.length === 1) await new Promise(() => {});
    };
    await switchOn();
    await fleet.startDaemon();
    await fleet.person.call("agents.send", { agent: "global", text: "Sort the files" });
    await eventually(() => assert.equal(agent.turns.length, 1));
    await daemon.kill();
    await eventually(async () => assert.equal((await fleet.json(["messages", "global"])).at(-1).text, "Finished."));
    const [cutOff, resumed, ...more] = agent.turns;
    assert.match(resumed.text, /interrupted[\s\S]*Check what you already did[\s\S]*Sort the files/);
    assert.deepEqual(
      [resumed.sessionId, agent.opened.map((each) => each.method), more],
      [cutOff.sessionId, ["session/new", "session/resume"], []],
    );
  });

  it("lists models, cancels a turn and shows today's usage from the command line", async () => {
    agent.models = ["small"];
    const usage = { inputTokens: 5, outputTokens: 2, totalTokens: 7 };
    agent.script = (turn) => turn.cancelled.then(() => ({ stopReason: "cancelled", usage }));
    await switchOn();
    const { backend } = await fleet.person.call("agents.send", { agent: "global", text: "Hello" });
    assert.deepEqual(await fleet.json(["models", backend]), [{ id: "small", name: "SMALL" }]);
    await eventually(() => assert.equal(agent.turns.length, 1));
    await succeed("cancel", "global");
    await untilIdle();
    const [{ today }] = await fleet.json(["ls"]);
    assert.deepEqual([today.inputTokens, today.costUsd], [5, null]);
  });

  it("sets budgets as they are typed, says why a message waits, and archives, from the command line", async () => {
    await switchOn();
    const printed = async (...args: string[]) => {
      const { stdout, stderr } = await fleet.run(args);
      return stdout + stderr;
    };
    assert.match(await printed("set", "global", "budget=$20", "tokens=1.5M", "turns=1"), /budget=20\ntokens=1500000\n/);
    assert.match(await printed("set", "global", "tokens=500.000"), /tokens: "500.000" can be read in two ways/);
    await fleet.person.call("agents.send", { agent: "global", text: "Hello" });
    await eventually(async () => assert.match(await printed("ls"), /paused +Paused because .* budget of 1 turn\./));
    assert.match(await printed("send", "global", "More"), /^Saved for global \(paused\).* raise the budget/);
    assert.match(await printed("resume", "global"), /breaker has not tripped\. Paused because/);
    await succeed("archive", "global");
    assert.match(await printed("reopen", "global"), /reopened, and is switched on/);
  });

  it("ends an agent's whole tree on stop", async () => {
    const tree = await stubbornTree();
    await succeed("stop", "global");
    await eventually(async () => assert.deepEqual(await stillRunning(tree), []));
  });

  it("has ended an agent's whole tree by the time that daemon stop returns", async () => {
    const tree = await stubbornTree();
    await succeed("daemon", "stop");
    assert.deepEqual(await stillRunning(tree), []);
  });

  it("ends a crashed host's leftovers before it starts the agent again", async () => {
    const tree = await stubbornTree();
    await daemon.kill();
    assert.deepEqual(await stillRunning(tree), tree);
    let leftAtRestart: unknown;
    agent.beforeOpen = async () => {
      leftAtRestart = await stillRunning(tree);
    };
    await fleet.startDaemon();
    await untilIdle();
    assert.deepEqual(leftAtRestart, []);
  });
});
