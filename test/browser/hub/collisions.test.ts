import assert from "node:assert/strict";
import { scratchHome } from "../../support/daemon";
import { gitRepository } from "../../support/git-repository";
import { afterThisTest } from "../../support/test-host";
import { idleProcess } from "../../unit/terminals/terminal-agent";
import { startScene } from "../scene";

describe("collisions in the hub", () => {
  it("warns in the hub and the inbox of two agents that edit one file", async () => {
    const { inTime, host, page, screenshot } = await startScene("hub");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    const { root, write } = gitRepository({ "cart.js": "one\n" });
    write({ "cart.js": "two\n" });
    for (const { pid } of [idleProcess(), idleProcess()])
      for (const event of [
        { type: "started" },
        { type: "tool-finished", thread: "", call: "edit", edited: ["cart.js"] as string[] },
      ] as const) {
        const report = { cli: "claude", pid, folder: root, at: host.clock.now(), event } as const;
        await host.agent.call("terminals.report", report);
      }
    await inTime(page.getByText("both have uncommitted edits to cart.js"));
    await screenshot("hub-collision");
    assert.match((await cli.run(["collisions"])).stdout, /claude and claude 2 both have uncommitted edits/);
    assert.match((await cli.run(["inbox"])).stdout, /claude and claude 2 are changing the same files/);
  });
});
