import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readCredential } from "../../../src/overseer/api/connection";
import { readEndpoint } from "../../../src/overseer/api/endpoint";
import { homePaths } from "../../../src/overseer/base/home";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { KEEPER_INTERVAL_MS } from "../../../src/overseer/schedules/keeper";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";

function filesIn(home: string) {
  const paths = readdirSync(home, { recursive: true }).map((name) => join(home, String(name)));
  return paths.filter((path) => statSync(path).isFile()).map((path) => [path, readFileSync(path, "base64")]);
}

describe("a host whose files are taken away", () => {
  it("writes nothing into the home of the host that took its place", async () => {
    const first = await startTestHost();
    await first.call("inbox.alert", { title: "Old" });
    renameSync(first.home, join(scratchFolder(), "broken"));
    const second = await startTestHost({ home: first.home });
    await second.call("inbox.alert", { title: "New" });
    const before = filesIn(second.home);
    await first.stop();
    assert.deepEqual(filesIn(second.home), before);
  });

  it("stops by itself, ends its agents, says why, and does not make the home again", async () => {
    const host = await startTestHost();
    const overseer = await host.startOverseer();
    rmSync(host.home, { recursive: true });
    host.clock.advance(KEEPER_INTERVAL_MS);
    assert.match(await host.running.evicted, /home .* was moved or deleted/);
    assert.deepEqual([await lineageOf(overseer.processes[0].pid), existsSync(host.home)], [[], false]);
  });

  it("puts back its endpoint and the same credentials", async () => {
    const host = await startTestHost();
    const published = () => [readEndpoint(host.home), readCredential(host.home, "agent")];
    const before = published();
    rmSync(homePaths(host.home).endpoint);
    rmSync(join(host.home, "credentials"), { recursive: true });
    await host.advance(KEEPER_INTERVAL_MS);
    assert.deepEqual(published(), before);
    assert.equal((await host.call("host.status", {})).caller, "person");
  });
});
