// A task of the demo's workspace. It switches the scripted overseer on, as a person would from the command line.
import { run } from "../commands.mjs";
import { CLI, Stage, scriptPath } from "./stage.mjs";

const BACKEND = "demo-script";
const TRIES = 10;

const stage = Stage.inherited();
const overseer = (...args) => run(process.execPath, [CLI, ...args]);

async function waitForHost() {
  for (let tries = 1; ; tries++) {
    try {
      // Each call waits a few seconds itself.
      return await overseer("ls");
    } catch (error) {
      if (tries === TRIES) throw error;
    }
  }
}

// The task runs again after a reload, when the person may have switched the overseer off.
if (!stage.isGiven("set-up")) {
  await waitForHost();
  const backend = { command: process.execPath, args: [scriptPath("scripted-overseer.mjs")] };
  await overseer("config", "customBackends", JSON.stringify({ [BACKEND]: backend }));
  await overseer("config", "backend", BACKEND);
  await overseer("start", "global", "--yes");
  stage.give("set-up");
}
await stage.waitFor("first-prompt");
