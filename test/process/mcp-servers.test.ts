import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { provisionBubblewrap } from "../../scripts/provision/bubblewrap.mjs";
import { MINUTE_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { lineageOf } from "../../src/overseer/base/process-table";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { LOCAL_SERVER, startHostedServer } from "../support/hosted-server";
import { connectMcp } from "../support/mcp-client";
import { scratchFolder } from "../support/scratch";
import { FULL_CAPABILITIES, startScriptedAgent } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";

describe("an agent's MCP servers", () => {
  let host: TestHost;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;
  let hosted: Awaited<ReturnType<typeof startHostedServer>> | undefined;
  let folder: string;

  const list = (of = "deps") => host.call("servers.list", { agent: of });
  const stateIs = (name: string, state: string, of = "deps") =>
    eventually(async () => {
      const server = (await list(of)).items.find((each) => each.name === name);
      assert.equal(server?.state, state, JSON.stringify(server));
      return server;
    });
  const given = (cwd = folder) => agent.opened.findLast(({ params }) => params.cwd === cwd).params.mcpServers;

  /** Has the agent take a turn, and gives its prompt. */
  async function turn(of = "deps") {
    const text = randomUUID();
    await host.call("agents.send", { agent: of, text });
    await eventually(async () => assert.ok(!(await host.call("agents.owesReply", { agent: of, text })).isOwed));
    return agent.turns.findLast((each) => each.text.includes(text));
  }

  /** Calls a tool as the agent's CLI would, with what its process was given. */
  async function use(name: string, tool: string, input = {}, servers = given()) {
    const client = await connectMcp(servers.find((server) => server.name === name));
    return (await client.call(tool, input).finally(client.close)).text;
  }

  async function writeOwn(content: unknown) {
    writeFileSync(join(folder, "mcp.json"), typeof content === "string" ? content : JSON.stringify(content, null, 2));
    await host.advance(30 * SECOND_MS);
  }

  /** Every file in the home that holds one of these. */
  const filesWith = (secrets: string[]) =>
    readdirSync(host.home, { recursive: true, encoding: "utf8" })
      .filter((file) => statSync(join(host.home, file), { throwIfNoEntry: false })?.isFile())
      .filter((file) => secrets.some((secret) => readFileSync(join(host.home, file)).includes(secret)));

  beforeEach(async () => {
    agent = await startScriptedAgent();
    const env = { PATH: (await provisionBubblewrap()).join(delimiter), OVERSEER_PROGRAM_FOLDERS: "" };
    host = await startTestHost({ env, cliPath: CLI_PATH });
    await host.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
    await host.call("settings.set", { key: "backend", value: "scripted" });
    await host.call("agents.create", { name: "deps", start: true });
    folder = (await turn()).process.cwd;
  });

  afterEach(async () => {
    await host.stop();
    await Promise.all([agent.stop(), hosted?.stop()]);
    hosted = undefined;
    assert.deepEqual(
      host.logged.filter((line) => line.startsWith("error")),
      [],
    );
  });

  it("gives a command's tools from the next turn of the same conversation, keeps its key, and ends it in sleep", async () => {
    const key = randomUUID();
    await host.call("servers.add", { name: "local", ...LOCAL_SERVER, env: { SAMPLE_KEY: key } });
    assert.equal((await turn()).sessionId, agent.turns[0].sessionId);
    const { tools, source } = await stateIs("local", "connected");
    assert.deepEqual([source, tools[0]], ["shared", { name: "shout", description: "Says it louder." }]);
    const [, pid] = /^(\d+) \[secret removed\]$/.exec(await use("local", "whoami"));
    assert.ok(!JSON.stringify([agent.opened, agent.processes, await list(), await host.ledger()]).includes(key));

    process.kill(Number(pid), "SIGKILL");
    assert.match((await stateIs("local", "failed")).error, /ended by SIGKILL/);
    const nextPid = Number.parseInt(await use("local", "whoami"), 10);
    await host.jump(11 * MINUTE_MS);
    await stateIs("local", "idle");
    await eventually(async () => assert.deepEqual(await lineageOf(nextPid), []));
  });

  it("runs a command in the agent's sandbox, and serves a CLI that speaks only stdio", async () => {
    const kept = scratchFolder("kept");
    agent.capabilities = { ...FULL_CAPABILITIES, mcpCapabilities: {} };
    await host.call("agents.set", { agent: "deps", protect: [kept] });
    await host.call("servers.add", { agent: "deps", name: "local", ...LOCAL_SERVER });
    await turn();
    assert.ok("command" in given()[1]);
    assert.match(await use("local", "write", { path: join(kept, "file") }), /EROFS|EPERM/);
    assert.equal(existsSync(join(kept, "file")), false);
  });

  for (const path of ["mcp", "sse"]) {
    it(`reaches /${path} with one sign-in for all agents, renews it once for all, and asks again when it is revoked`, async () => {
      hosted = await startHostedServer({ needsToken: true });
      await host.call("servers.add", { name: "hosted", url: `${hosted.url}/${path}` });
      await host.call("agents.create", { name: "docs", start: true });
      await Promise.all([stateIs("hosted", "needs-sign-in"), stateIs("hosted", "needs-sign-in", "docs")]);
      const titles = async () => (await host.inbox()).map(({ title }) => title);
      assert.deepEqual(await titles(), ["The MCP server hosted needs you to sign in"]);
      assert.match((await turn()).text, /hosted needs the person to sign in/);
      assert.match(await use("hosted", "shout", { words: "a" }), /needs the person to sign in/);
      const before = await connectMcp(given()[1]);
      assert.deepEqual(await before.toolNames().finally(before.close), []);
      const staleProcess = agent.turns.at(-1).process.pid;

      const { page, returnsTo } = await host.call("servers.signIn", { name: "hosted" });
      assert.equal((await fetch(`${returnsTo}?code=a&state=another`)).status, 400);
      assert.match(await (await fetch(page)).text(), /is signed in/);
      await Promise.all([stateIs("hosted", "connected"), stateIs("hosted", "connected", "docs")]);
      assert.deepEqual(await titles(), []);
      assert.notEqual((await turn()).process.pid, staleProcess);
      assert.match(await use("hosted", "whoami"), /Bearer \[secret removed\]$/);

      const others = given((await turn("docs")).process.cwd);
      const bothShout = () => Promise.all([given(), others].map((its) => use("hosted", "shout", { words: "a" }, its)));
      hosted.accessTokens.clear();
      assert.deepEqual([await bothShout(), hosted.renewals], [["A", "A"], 1]);
      await host.jump(5 * MINUTE_MS);
      hosted.sessions.clear();
      assert.deepEqual([await bothShout(), hosted.renewals], [["A", "A"], 2]);

      hosted.accessTokens.clear();
      hosted.isAuthorityDown = true;
      assert.match(await use("hosted", "shout", { words: "a" }), /Down for now/);
      hosted.isAuthorityDown = false;
      await host.restart();
      await stateIs("hosted", "connected");
      const [file, ...more] = filesWith(hosted.everIssued);
      assert.match(file, /^credentials.sign-ins/);
      assert.deepEqual([more, statSync(join(host.home, file)).mode & 0o777], [[], 0o600]);

      hosted.accessTokens.clear();
      hosted.refreshTokens.clear();
      const { state, isSignedIn } = await host.call("servers.recheck", { agent: "deps", name: "hosted" });
      assert.deepEqual([state, isSignedIn], ["needs-sign-in", false]);
    });
  }

  it("asks before the agent's own command runs, again when it changes, and not under the policy all", async () => {
    const key = randomUUID();
    const own = (NODE_OPTIONS: string) => ({
      mcpServers: { mine: { ...LOCAL_SERVER, env: { SAMPLE_KEY: key, NODE_OPTIONS } } },
    });
    await writeOwn(own("--no-warnings"));
    const [card] = await host.inbox();
    assert.match(
      card.body,
      /sample-server\.cjs\nenv: "SAMPLE_KEY=\[secret removed\]"\nenv: "NODE_OPTIONS=--no-warnings"/,
    );
    assert.match((await turn()).text, /mine waits for the person's yes/);
    assert.equal(given().length, 1);
    await assert.rejects(host.call("servers.recheck", { agent: "deps", name: "mine" }), /is unapproved/);

    // A yes is to what the card showed.
    writeFileSync(join(folder, "mcp.json"), JSON.stringify(own("--no-deprecation")));
    await host.call("inbox.answer", { card: card.id, answer: "1" });
    await stateIs("mine", "unapproved");
    await host.call("inbox.answer", { card: (await host.inbox())[0].id, answer: "2" });
    await stateIs("mine", "declined");
    await eventually(() => assert.match(agent.turns.at(-1).text, /did not approve your MCP server mine/));
    await writeOwn(own("--no-warnings"));
    await stateIs("mine", "connected");

    await host.call("agents.set", { agent: "deps", permissions: "all" });
    await writeOwn(own("--trace-warnings"));
    await stateIs("mine", "connected");
    assert.deepEqual(await host.inbox(), []);
  });

  it("stops a disconnected server at once and under any name, and reports a broken mcp.json by its line", async () => {
    hosted = await startHostedServer();
    await host.call("servers.add", { name: "hosted", url: `${hosted.url}/mcp` });
    await writeOwn('{\n  "servers": {\n    "a": { "url": nope }\n  }\n}');
    assert.match((await host.inbox())[0].body, /^mcp\.json line 3 has text outside/);
    assert.match((await turn()).text, /mcp\.json line 3/);
    assert.equal(await use("hosted", "shout", { words: "a" }), "A");

    // The process keeps its credential until its turn ends.
    let endTurn = () => {};
    const turnEnded = new Promise<void>((resolve) => {
      endTurn = resolve;
    });
    agent.script = () => turnEnded;
    const working = turn();
    await eventually(async () => assert.ok((await host.call("agents.get", { agent: "deps" })).isInTurn));
    await host.call("servers.disconnect", { agent: "deps", name: "hosted" });
    assert.match(await use("hosted", "shout", { words: "a" }), /It is off for you/);
    endTurn();
    await working;

    await writeOwn(`// Mine\n{ "servers": [{ "name": "other", "url": "${hosted.url}/sse?again" }] }`);
    assert.deepEqual(await host.inbox(), []);
    assert.match((await turn()).text, /other was disconnected/);
    assert.equal(given().length, 1);
    await host.call("servers.connect", { agent: "deps", name: "hosted" });
    await stateIs("other", "connected");
    await host.call("servers.remove", { agent: "deps", name: "other" });
    assert.match(readFileSync(join(folder, "mcp.json"), "utf8"), /^\/\/ Mine\n\{ "servers": \[\] \}$/);
  });

  it("is managed from the command line, which says why a server fails and shows no key", async () => {
    hosted = await startHostedServer({ needsToken: true });
    const { run } = scratchHome({ home: host.home });
    const key = randomUUID();
    const url = `${hosted.url}/mcp`;
    const dying = ["-e", "console.error('No luck with', process.env.A_KEY); process.exit(3)"];
    const bare = await run(["servers", "add", "bare", url.replace("http://", "")]);
    assert.match(bare.stderr, /url: must begin with https/);
    await run(["servers", "add", "keyed", url, "--header", `Authorization: Bearer ${key}`]);
    await run([
      "servers",
      "add",
      "dying",
      "--agent",
      "deps",
      "--env",
      `A_KEY=${key}`,
      "--",
      process.execPath,
      ...dying,
    ]);
    await host.call("servers.add", { name: "absent", command: "no-such-program" });
    await Promise.all(["keyed", "dying", "absent"].map((name) => stateIs(name, "failed")));
    const { stdout } = await run(["servers", "deps"]);
    assert.match(stdout, /keyed: It refused the credentials in its headers \(HTTP 401\)/);
    assert.match(stdout, /dying: It exited with code 3\. No luck with \[secret removed\]/);
    assert.match(stdout, /absent: The program "no-such-program" was not found/);
    hosted.accessTokens.add(key);
    assert.match((await run(["servers", "tools", "keyed", "--agent", "deps"])).stdout, /^shout +Says it louder/);

    await host.call("servers.add", { name: "open", url });
    const [page] = /http\S+/.exec((await run(["servers", "sign-in", "open"])).stdout);
    const address = (await fetch(page, { redirect: "manual" })).headers.get("location");
    assert.equal((await run(["servers", "sign-in", "open", address])).stdout, "Signed in.\n");
    await stateIs("open", "connected");
    await host.call("servers.signOut", { name: "open" });
    await stateIs("open", "needs-sign-in");
  });
});
