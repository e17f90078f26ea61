import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { newId } from "../../src/overseer/base/ids";
import { Auditor } from "../../src/overseer/verdicts/auditor";
import { CLI_PATH } from "../support/daemon";
import { FakeClock } from "../support/fake-clock";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";
import { afterThisTest } from "../support/test-host";

describe("the auditor", () => {
  it("keeps its next process while that has work, after one died with two jobs", async () => {
    const script = join(scratchFolder("script"), "process.cjs");
    writeFileSync(script, `let jobs = 0; process.on("message", () => ++jobs === 2 && process.exit(1));`);
    const clock = new FakeClock();
    const auditor = new Auditor(script, clock);
    afterThisTest(() => auditor.stop());
    const repo = gitRepository({ "a.txt": "a\n" }).root;
    const doomed = () => auditor.audit({ repo, confinement: { sandbox: undefined, marker: newId("run") } });
    await Promise.all([1, 2].map(() => assert.rejects(doomed(), /process failed: it ended with exit code 1/)));

    writeFileSync(script, `require(${JSON.stringify(join(dirname(CLI_PATH), "node", "audit-process.cjs"))});`);
    const tree = auditor.currentTree(repo);
    clock.advance(10 * MINUTE_MS);
    assert.match(await tree, /^[0-9a-f]{40}$/);
  });
});
