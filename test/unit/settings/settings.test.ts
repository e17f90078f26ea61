import assert from "node:assert/strict";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("settings", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const set = (key: string, value: unknown) => host.call("settings.set", { key, value });
  const mine = { mine: { command: "my-agent", env: { KEY: "hush" } } };

  it("survive a restart, and each change is in the ledger once, without a backend's variables", async () => {
    await set("customBackends", mine);
    await set("backend", "mine");
    await set("backend", "mine");
    await host.restart();
    const { settings, backends } = await host.call("settings.get", {});
    assert.deepEqual(
      [settings.backend, settings.customBackends, backends],
      ["mine", mine, ["claude", "codex", "gemini", "opencode", "editor", "mine"]],
    );
    assert.deepEqual(
      (await host.ledger()).map((row) => row.summary),
      ['Set customBackends to ["mine"]', 'Set backend to "mine"'],
    );
  });

  it("name the field of bad input, and change nothing", async () => {
    await set("customBackends", mine);
    await set("backend", "mine");
    const everything = () =>
      Promise.all(["settings.get", "agents.list", "ledger.list"].map((name) => host.call(name, {})));
    const before = await everything();
    for (const [key, value, message] of [
      ["colour", "red", /^key: /],
      ["paused", "yes", /^paused: expected boolean/],
      [
        "backend",
        "constructor",
        /^backend: there is no backend "constructor"\. Choose from claude, codex, gemini, opencode, editor, mine/,
      ],
      ["customBackends", {}, /^backend: there is no backend "mine"/],
      ["customBackends", { mine: { command: "" } }, /^customBackends\.mine\.command: must not be empty/],
      ["customBackends", { mine: { command: "a", args: ["\0"] } }, /^customBackends\.mine\.args\.0: /],
      ["customBackends", { ...mine, ["__proto__"]: { command: "a" } }, /nothing may be named "__proto__"/],
      ["customBackends", { ...mine, "a b": { command: "a" } }, /^customBackends\.a b: a name takes/],
    ]) {
      await assert.rejects(set(key, value), { code: "invalid", message });
    }
    await assert.rejects(
      host.call("agents.set", { agent: "global", backend: "nope", job: "New" }),
      /no backend "nope"/,
    );
    await assert.rejects(host.call("agents.set", { agent: "nobody", job: "New" }), /The agents are: global/);
    await assert.rejects(host.agent.call("settings.set", { key: "paused", value: true }), { code: "forbidden" });
    assert.deepEqual(await everything(), before);
  });

  it("give an agent the fleet's model only on the fleet's backend", async () => {
    const modelWith = async (change: object) => (await host.call("agents.set", { agent: "global", ...change })).model;
    await set("customBackends", mine);
    await set("model", "small");
    assert.equal(await modelWith({}), "small");
    assert.equal(await modelWith({ backend: "mine" }), null);
    assert.equal(await modelWith({ model: "own" }), "own");
    assert.equal(await modelWith({ backend: null, model: null }), "small");
  });
});
