import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { readEndpoint } from "../../../src/overseer/api/endpoint";
import { UnreachableHost } from "../../../src/overseer/api/unreachable-host";
import { homePaths } from "../../../src/overseer/base/home";
import { startTestHost } from "../../support/test-host";

describe("a host that lives on with its server closed", () => {
  it("is not responding once the same one has refused for 10 s, and is named to the person but not to hooks", async () => {
    const host = await startTestHost();
    const endpoint = readEndpoint(host.home);
    await host.stop();
    const unreachable = new UnreachableHost(host.home, () => host.clock.now());
    async function verdictAfter(waitMs: number, change = {}) {
      writeFileSync(homePaths(host.home).endpoint, JSON.stringify({ ...endpoint, ...change }));
      host.clock.jump(waitMs);
      return (await unreachable.noteRefusal())?.code;
    }
    assert.equal(await verdictAfter(0), undefined);
    assert.equal(await verdictAfter(9999), undefined);
    assert.equal(await verdictAfter(1), "not-responding");
    const status = (client) => client.call("host.status", {}, { noHostMs: 0 });
    await assert.rejects(status(host.person), { message: new RegExp(`process ${process.pid}. takes no calls`) });
    await assert.rejects(status(host.agent), { message: /^No host is running/ });

    assert.equal(await verdictAfter(0, { startedAt: "before the last boot" }), undefined);
    assert.equal(await verdictAfter(0, { secret: "the next host's" }), undefined);
  });
});
