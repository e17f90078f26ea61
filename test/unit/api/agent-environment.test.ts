import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { agentEnvironment } from "../../../src/overseer/host/agent-environment";

describe("a managed agent's environment", () => {
  it("has the overseer command first on PATH, and nothing that describes the host's own process", () => {
    const ofTheHost = { ELECTRON_RUN_AS_NODE: "1", VSCODE_PID: "7", OVERSEER_CREDENTIAL: "old", CLAUDECODE: "1" };
    assert.deepEqual(agentEnvironment({ ...ofTheHost, Path: "tools", LANG: "C" }, "home"), {
      Path: `${join("home", "bin")}${delimiter}tools`,
      LANG: "C",
      NO_PROXY: "127.0.0.1",
      no_proxy: "127.0.0.1",
      OVERSEER_HOME: "home",
    });
  });

  it("exempts loopback from a proxy without losing the person's own exemptions", () => {
    const cases = [
      [{ NO_PROXY: "", no_proxy: "a.example" }, "a.example,127.0.0.1"],
      [{ NO_PROXY: "a.example, 127.0.0.1", no_proxy: "b.example" }, "a.example,127.0.0.1,b.example"],
      [{ no_proxy: "*" }, "*"],
    ] as const;
    for (const [env, expected] of cases) {
      const { NO_PROXY, no_proxy } = agentEnvironment(env, "home");
      assert.deepEqual([NO_PROXY, no_proxy], [expected, expected]);
    }
  });
});
