import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { homePaths } from "../../../src/overseer/base/home";
import { newSecret } from "../../../src/overseer/base/ids";
import { startTestHost } from "../../support/test-host";

describe("a snapshot", () => {
  it("holds nothing of a value that was removed", async () => {
    const host = await startTestHost();
    const key = newSecret();
    const snapshot = () => readFileSync(join(homePaths(host.home).store, "overseer.sqlite"));
    // The row that replaces it covers only its end.
    const backend = { command: "agent", env: { KEY: key, LATER: "x".repeat(200) } };
    await host.call("settings.set", { key: "customBackends", value: { mine: backend } });
    await host.call("settings.set", { key: "handOff", value: false });
    await host.restart();
    assert.ok(snapshot().includes(key));
    await host.call("settings.set", { key: "customBackends", value: {} });
    await host.restart();
    assert.ok(!snapshot().includes(key));
  });
});
