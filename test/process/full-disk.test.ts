import assert from "node:assert/strict";
import { systemDisk } from "../../src/overseer/store/disk";
import { scratchHome } from "../support/daemon";
import { intercept, systemError } from "../support/faulty-disk";
import { startTestHost } from "../support/test-host";

describe("overseer status on a full disk", () => {
  it("says that changes are refused, and still exits 0", async () => {
    let isFull = false;
    const disk = intercept(systemDisk, (step) => {
      if (isFull && step.name === "append") throw systemError("ENOSPC");
      step.perform();
    });
    const host = await startTestHost({ disk });
    isFull = true;
    await assert.rejects(host.call("inbox.alert", { title: "No room" }), { code: "storage" });
    const { code, stderr } = await scratchHome({ home: host.home }).run(["status"]);
    assert.equal(code, 0);
    assert.match(stderr, /cannot save changes: the disk is full/);
  });
});
