import assert from "node:assert/strict";
import { requireKnownBackend } from "../../../src/overseer/backends/catalog";
import { probeBackend } from "../../../src/overseer/backends/list-models";
import { endRuns, newRun, takeTurn } from "../../rig/runs";
import { FakeClock } from "../../support/fake-clock";
import { scratchFolder } from "../../support/scratch";

/** A backend that opens a session after a banner, and runs `onPrompt` in place of answering one. */
function backendThat(onPrompt: string) {
  const script = `
    const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
    console.log("Welcome to the build machine.");
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      if (method === "session/prompt") { ${onPrompt} }
      else if (id !== undefined) send({ id, result: { protocolVersion: 1, sessionId: "s" } });
    });`;
  return requireKnownBackend("mine", { mine: { command: process.execPath, args: ["-e", script] } });
}

async function openRun(onPrompt: string) {
  const run = newRun(backendThat(onPrompt));
  await run.open(null);
  return run;
}

describe("a backend that misbehaves", () => {
  afterEach(endRuns);

  it("is stopped when it keeps printing garbage, which is kept as its last words", async () => {
    const { failure } = await takeTurn(await openRun('console.log("<html>\\n42\\n".repeat(20))'), "Go");
    assert.match(failure.message, /^mine was stopped because it kept printing text that is not ACP/);
    assert.match(failure.lastWords, /<html>\n42/);
  });

  it("is stopped when it floods its output with one endless line", async () => {
    const { failure } = await takeTurn(await openRun('process.stdout.write(Buffer.alloc(65 * 2 ** 20, "x"))'), "Go");
    assert.match(failure.message, /flooded its output with over 64 MB/);
  });

  it("is given up on when it ignores a cancel, and its turn's usage is still reported", async () => {
    const run = await openRun("");
    const turn = takeTurn(run, "Go");
    run.cancel();
    run.clock.advance(30_000);
    const { failure, usage } = await turn;
    assert.match(failure.message, /did not end its turn within 30 seconds/);
    assert.deepEqual(usage, [{ inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: null }]);
  });

  it("fails a listing of models with its exit code", async () => {
    const backend = requireKnownBackend("mine", {
      mine: { command: process.execPath, args: ["-e", "process.exit(3)"] },
    });
    const folder = scratchFolder("home");
    await assert.rejects(
      probeBackend(backend, { OVERSEER_HOME: folder }, { folder, clock: new FakeClock() }),
      /exited with code 3/,
    );
  });
});
