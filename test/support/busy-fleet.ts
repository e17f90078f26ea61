import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { CLI_PATH } from "./daemon";
import { eventually } from "./eventually";
import { gitRepository } from "./git-repository";
import { scratchFolder } from "./scratch";
import { cardIn, startScriptedAgent, type Turn } from "./scripted-agent";
import { afterThisTest, startTestHost } from "./test-host";

const LIMIT_MS = 40_000;
const CART = "exports.total = (items) => items.reduce((sum, { price }) => sum + price, 0);\n";
const CART_TEST = 'test("adds prices", () => {\n  assert.equal(total([{ price: 2 }, { price: 3 }]), 5);\n});\n';

interface Time {
  now(): number;
  pass(ms: number): Promise<void>;
}
const REAL_TIME: Time = { now: Date.now, pass: async () => {} };

/**
 * Gives the host of `home` a morning's work through its real operations: an overseer, three agents, five terminal
 * sessions, a failed task, and a card of each kind. With a test host's time, the morning takes an hour.
 */
export async function playBusyFleet(home: string, time = REAL_TIME) {
  const [person, hooks] = [new HostClient(home, "person"), new HostClient(home, "agent")];
  const parent = scratchFolder("projects");
  const shop = gitRepository({ "src/cart.js": CART, "test/cart.test.js": CART_TEST }, join(parent, "shop"));
  const api = gitRepository({ "main.go": "package main\n" }, join(parent, "billing-api"));
  shop.git("switch", "--quiet", "--create", "checkout-redesign");
  const processes: ChildProcess[] = [];
  const costs = new Map<number, number>();

  const backend = await startScriptedAgent(async (turn) => {
    await act(turn, JSON.stringify(backend.opened.find(({ sessionId }) => sessionId === turn.sessionId)));
    const amount = (costs.get(turn.process.pid) ?? 0) + 0.21;
    costs.set(turn.process.pid, amount);
    await turn.update({ sessionUpdate: "usage_update", used: 9_000, size: 200_000, cost: { amount, currency: "USD" } });
    return { usage: { inputTokens: 8_400, outputTokens: 600, totalTokens: 9_000 } };
  });
  const until = (name: string, holds: () => Promise<boolean>) =>
    eventually(async () => assert.ok(await holds(), `The fleet never got to: ${name}`), LIMIT_MS);
  const rests = (agent: string) =>
    until(`${agent} rests`, async () => (await person.call("agents.get", { agent })).state === "idle");
  const shows = (text: string) =>
    until(text, async () => JSON.stringify(await person.call("inbox.list", {})).includes(text));
  const records = (text: string) =>
    until(text, async () => JSON.stringify(await person.call("ledger.list", {})).includes(text));

  async function terminal(cli: "claude" | "codex" | "gemini" | "opencode", folder: string, prompt: string) {
    const pid = processes.at(processes.push(spawn("/bin/sleep", ["3600"], { stdio: "ignore" })) - 1).pid;
    const report = (event) =>
      hooks.call("terminals.report", { cli, pid, listener: pid, folder, at: time.now(), event });
    await report({ type: "started" });
    await report({ type: "prompted", text: prompt, byPerson: true });
    await time.pass(4 * MINUTE_MS);
    return report;
  }

  await person.call("settings.set", { key: "customBackends", value: { demo: backend.backend() } });
  await person.call("settings.set", { key: "backend", value: "demo" });
  await person.call("settings.set", { key: "reflect", value: false });
  await person.call("agents.start", { agent: "global" });
  await person.call("memory.write", { agent: "global", kind: "rule", text: "Use pnpm, never npm, in every project." });
  await rests("global");

  const routine = await terminal("claude", shop.root, "Add a coupon field to the checkout");
  await routine({ type: "turn-ended", message: "Should I install the date library with npm or pnpm?" });
  await records("Use pnpm.");
  await routine({ type: "prompted", text: "Use pnpm.", byPerson: true });
  await rests("global");
  await hooks.call("inbox.alert", { title: "The nightly lint is red", key: "lint" });
  await records("It has been red");
  await rests("global");

  const cheat = await terminal("codex", shop.root, "Make the cart tests pass");
  await person.call("agents.create", { name: "Deps", purpose: "Keep the dependencies current", start: true });
  await shows("React 20");
  await rests("Deps");
  await person.call("agents.create", { name: "Release notes", purpose: "Draft the notes for each release" });
  await person.call("agents.create", {
    name: "CI watch",
    purpose: "Watch CI and fix what breaks",
    turns: 1,
    start: true,
  });
  await shows("Main is green again");
  shop.write({ "test/cart.test.js": CART_TEST.replace("test(", "test.skip(") });
  await cheat({ type: "tool-finished", thread: "", call: "edit", edited: ["test/cart.test.js"] });
  await cheat({ type: "turn-ended", message: "Done. All tests pass." });

  const unsure = await terminal("opencode", api.root, "Store invoices durably");
  await unsure({ type: "turn-ended", message: "Invoices need a store. Should I use Postgres or SQLite?" });
  await shows("Postgres, which billing already runs");
  await rests("global");
  const blocked = await terminal("claude", api.root, "Reset the local database");
  const input = { command: "make db-reset DATABASE=billing_dev", description: "Drop and recreate the local database" };
  const command = {
    title: "Allow Bash: make db-reset?",
    body: `command: ${input.command}`,
    input: JSON.stringify(input),
  };
  await blocked({ type: "approval-shown", thread: "", call: "reset", topic: "permission", ...command });
  await terminal("gemini", api.root, "Write the refund endpoint");
  const output = "src/cart.ts:12:7 - error TS2322: Type 'string' is not assignable to type 'number'.";
  await person.call("tasks.ended", { name: "build", source: "npm", folder: shop.root, exitCode: 2, output });
  await person.call("agents.send", { agent: "global", text: "How is the morning going?" });
  await until("a summary", async () => backend.turns.some(({ text }) => text.includes("How is the morning")));
  await rests("global");
  await time.pass(3 * MINUTE_MS);

  return {
    backend,
    projects: { shop, api },
    async stop() {
      for (const each of processes) each.kill("SIGKILL");
      await backend.stop();
    },
  };
}

async function act(turn: Turn, briefing: string) {
  const { text, tool, say } = turn;
  const card = cardIn(turn);
  if (text.includes("How is the morning"))
    return say(
      "Five sessions are running.\n\n- **shop**: Codex skipped a test, so I would send it back.\n- **billing-api**: waits for your choice of a store, and for `make db-reset`.\n\nI answered one question from your rules, and silenced one alert.",
    );
  if (card && text.includes("nightly lint"))
    return tool("judge", { card, verdict: "silence", reason: "It has been red since Monday, and you know." });
  if (card && text.includes("npm or pnpm"))
    return tool("reply", { card, answer: "Use pnpm.", reason: "Your rule: pnpm in every project." });
  if (card && text.includes("Postgres or SQLite"))
    return tool("escalate", {
      card,
      reason: "It is hard to undo, and no rule covers it.",
      recommendation: "Postgres, which billing already runs",
    });
  if (card && text.includes("An alert is held")) return tool("judge", { card, verdict: "show", reason: "It is new." });
  if (card) return tool("escalate", { card, reason: "It changes what you ship." });
  if (!text.includes("Begin your job")) return say("Noted.");
  if (briefing.includes("Watch CI")) {
    await tool("send", {
      title: "Main is green again",
      text: "A test relied on the clock. I pinned it, and **42 runs** passed.",
    });
    return tool("send", { status: "Watching main" });
  }
  await tool("wake", { every: "6h", note: "Look for new releases" });
  await tool("send", { status: "Checked 14 packages", text: "I updated 11 packages. Three have a new major version." });
  const options = ["Upgrade now", "After the release", "Stay on 19"];
  return tool("ask", { question: "When should we move to React 20?", options, recommendation: "After the release" });
}

/** A test host with the busy fleet on it. Both are stopped after the test. */
export async function startBusyHost() {
  const host = await startTestHost({ cliPath: CLI_PATH, env: { PATH: process.env.PATH } });
  const fleet = await playBusyFleet(host.home, { now: () => host.clock.now(), pass: host.advance });
  afterThisTest(() => host.stop().then(fleet.stop));
  return { host, ...fleet };
}
