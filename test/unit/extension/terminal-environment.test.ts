import assert from "node:assert/strict";
import { keepTerminalEnvironment } from "../../../src/extension/terminal-environment";
import { eventually } from "../../support/eventually";
import { startTestHost } from "../../support/test-host";

describe("the terminals' environment", () => {
  it("loses the hooks with no host, stays so after a reload, and tells the next host", async () => {
    const host = await startTestHost();
    await host.stop();
    const [variables, state] = [new Map(), new Map()];
    const set = (name, value) => variables.set(name, value);
    const context = {
      environmentVariableCollection: { replace: set, prepend: set, clear: () => variables.clear() },
      globalState: { get: (key) => state.get(key), update: async (key, value) => state.set(key, value) },
    };
    const warnings = [];
    let announce: (topics: Set<string>) => void;
    const link = {
      home: host.home,
      call: (name, input) => host.person.call(name, input, { noHostMs: 0 }),
      onChange(listener) {
        announce = listener;
      },
    };
    const openWindow = () => keepTerminalEnvironment(context, link, (_level, message) => warnings.push(message));
    const hostWatches = (expected: boolean) =>
      eventually(async () => assert.equal((await host.call("settings.get", {})).settings.watchTerminals, expected));

    const first = openWindow();
    assert.ok(variables.has("PATH"));
    await first.choose(false);
    assert.equal(variables.size, 0);
    await eventually(() => assert.match(warnings[0], /No host/));

    const reloaded = openWindow();
    await host.restart();
    announce(new Set(["*"]));
    await hostWatches(false);
    assert.equal(variables.size, 0);
    await reloaded.choose(true);
    await hostWatches(true);
    assert.ok(variables.has("PATH"));
  });
});
