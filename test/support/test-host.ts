import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { HostClient } from "../../src/overseer/api/client";
import { readCredential } from "../../src/overseer/api/connection";
import { type HostEvent, joinHost } from "../../src/overseer/api/host-events";
import { type HostOptions, startHost } from "../../src/overseer/host/host";
import { tryLock } from "../../src/overseer/host/lock";
import { KEEPER_INTERVAL_MS, Keeper } from "../../src/overseer/schedules/keeper";
import { systemDisk } from "../../src/overseer/store/disk";
import type { WindowReport } from "../../src/overseer/windows/windows";
import { eventually } from "./eventually";
import { FakeClock } from "./fake-clock";
import { connectMcp } from "./mcp-client";
import { scratchFolder } from "./scratch";
import { startScriptedAgent, type Turn } from "./scripted-agent";

const cleanUps: (() => unknown)[] = [];

export const afterThisTest = (step: () => unknown) => void cleanUps.push(step);

// Mocha loads every file before it runs any, so this is a hook of the root suite. Start a host in a test or `beforeEach`.
globalThis.afterEach?.(async function cleanUpTestHosts() {
  this.timeout(20_000);
  for (let step = cleanUps.pop(); step; step = cleanUps.pop()) await step();
});

// Passes are watched and never forced, so a keeper that fails to wake fails the test.
let latestPasses: Promise<void> | undefined;
const runKeeper = Keeper.prototype.run;
Keeper.prototype.run = function () {
  latestPasses = runKeeper.call(this);
  return latestPasses;
};

/** Resolves when the keeper has acted on every change so far, and on its own changes. Agent processes may still be busy. */
async function settle() {
  for (let rounds = 0; rounds < 200; rounds++) {
    const passes = latestPasses;
    await passes;
    // A change is saved on one tick and announced on the next.
    for (let tick = 0; tick < 4; tick++) await nextTick();
    if (passes === latestPasses) return;
  }
  assert.fail("The keeper never comes to rest.");
}

export type TestHost = Awaited<ReturnType<typeof startTestHost>>;

/** The whole product in this process, on a scratch home and a fake clock. It is stopped after the test. */
export async function startTestHost(options: Partial<HostOptions> & { clock?: FakeClock } = {}) {
  const { home = scratchFolder("home"), clock = new FakeClock() } = options;
  const logged: string[] = [];
  const start = async (changed: Partial<HostOptions> = {}) =>
    startHost((await tryLock(home)) ?? assert.fail("Another host has this home."), {
      kind: "daemon",
      runtime: process.execPath,
      cliPath: join(home, "no-cli.js"),
      disk: systemDisk,
      loadPerCore: () => 0,
      log: (level, message) => logged.push(`${level}: ${message}`),
      ...options,
      ...changed,
      // A scribe would take turns of the scripted agent in every test that lets an hour pass.
      env: { OVERSEER_REFLECT: "0", ...(changed.env ?? options.env) },
      home,
      clock,
    });
  let running = await start();
  const person = new HostClient(home, "person");
  const scriptedAgents: { stop(): Promise<void> }[] = [];
  cleanUps.push(async () => {
    await running.stop("the test ended");
    for (const agent of scriptedAgents) await agent.stop();
  });

  const host = {
    home,
    clock,
    /** Every log line, as `level: message`. */
    logged,
    person,
    agent: new HostClient(home, "agent"),
    settle,
    get running() {
      return running;
    },
    get url() {
      return running.url;
    },

    /** Calls an operation as the person, then waits for the keeper. */
    call: (async (name, input = {}, callOptions = {}) => {
      const output = await person.call(name, input, callOptions);
      await settle();
      return output;
    }) as HostClient["call"],

    /** The visible cards, once the keeper is at rest. */
    async inbox() {
      await settle();
      return (await person.call("inbox.list", { limit: 500 })).items;
    },

    /** The ledger, oldest first, once the keeper is at rest. */
    async ledger() {
      await settle();
      return (await person.call("ledger.list", { limit: 500 })).items.reverse();
    },

    /** Lets time pass with the keeper awake. */
    async advance(byMs: number) {
      for (let leftMs = byMs; leftMs > 0; leftMs -= KEEPER_INTERVAL_MS) {
        await settle();
        clock.advance(Math.min(leftMs, KEEPER_INTERVAL_MS));
      }
      await settle();
    },

    /** Moves the time in one step, as a sleeping computer does, and waits for the keeper. */
    async jump(byMs: number) {
      await settle();
      clock.jump(byMs);
      await settle();
    },

    stop: (because = "the test stopped it") => running.stop(because),

    /** Stops the host if it runs, and starts another on the same home. Windows have to join again. */
    async restart({ downForMs = 0, ...changed }: Partial<HostOptions> & { downForMs?: number } = {}) {
      await running.stop("the test restarted it");
      clock.jump(downForMs);
      running = await start(changed);
      await settle();
    },

    /** An MCP client over HTTP, as an editor's own agent is. */
    async mcp(name = "Test client", headers: Record<string, string> = {}) {
      const all = { authorization: `Bearer ${readCredential(home, "agent")}`, ...headers };
      const pairs = Object.entries(all).map(([name, value]) => ({ name, value }));
      const client = await connectMcp({ url: `${running.url}/mcp`, headers: pairs }, name);
      cleanUps.push(client.close);
      return {
        ...client,
        /** Calls a tool that must succeed, waits for the keeper, and parses the result. */
        async use(tool: string, input: object = {}) {
          const { isError, text } = await client.call(tool, input);
          assert.equal(isError, false, text);
          await settle();
          return text === "Done." ? {} : JSON.parse(text);
        },
      };
    },

    /** Joins as an editor window: focused, trusted and with no terminals, unless told otherwise. */
    async joinWindow(first: Partial<WindowReport> = {}) {
      const state = { window: randomUUID(), focused: true, trusted: true, terminals: [], lookingAt: null, ...first };
      const events: HostEvent[] = [];
      const leaving = new AbortController();
      const { gone } = await joinHost(home, state.window, (event) => events.push(event), leaving.signal);
      cleanUps.push(() => leaving.abort());
      const report = (change: Partial<WindowReport>) => host.call("windows.report", Object.assign(state, change));
      const windowCount = async () => (await person.call("host.status", {})).windows;
      await report({});
      return {
        id: state.window,
        events,
        gone,
        report,
        async leave() {
          const before = await windowCount();
          leaving.abort();
          await eventually(async () => assert.equal(await windowCount(), before - 1));
          await settle();
        },
      };
    },

    /** Gives the global overseer a scripted backend, and leaves it switched off. */
    async scriptOverseer(script?: (turn: Turn) => unknown) {
      const agent = await startScriptedAgent(script);
      scriptedAgents.push(agent);
      await host.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
      await host.call("agents.set", { agent: "global", backend: "scripted" });
      return agent;
    },

    /** Switches the global overseer on with this script, and waits until it is idle. */
    async startOverseer(script?: (turn: Turn) => unknown) {
      const agent = await host.scriptOverseer(script);
      await host.call("agents.start", { agent: "global" });
      await host.overseerIs("idle");
      return agent;
    },

    /** Creates and starts a standing agent on a scripted backend, and waits until it is idle. */
    async startAgent(name: string, script?: (turn: Turn) => unknown, settings: object = {}) {
      const agent = await startScriptedAgent(script);
      scriptedAgents.push(agent);
      const backend = `scripted-${scriptedAgents.length}`;
      const { customBackends } = (await person.call("settings.get", {})).settings;
      await host.call("settings.set", {
        key: "customBackends",
        value: { ...customBackends, [backend]: agent.backend() },
      });
      const { id } = await host.call("agents.create", { name, backend, start: true, ...settings });
      await host.agentIs(name, "idle");
      return Object.assign(agent, { id, folder: join(home, "agents", id) });
    },

    overseerIs: (state: string) => host.agentIs("global", state),

    /** Waits for an agent to be in this state with the keeper at rest. `idle` thus means that nothing is owed. */
    agentIs: (agent: string, state: string) =>
      eventually(async () => {
        const look = () => person.call("agents.get", { agent });
        assert.equal((await look()).state, state);
        await settle();
        const overseer = await look();
        assert.equal(overseer.state, state);
        return overseer;
      }),
  };
  return host;
}
