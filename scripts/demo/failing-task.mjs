// A task of the demo's workspace. It runs until the story reaches it, and then fails.
import { Stage } from "./stage.mjs";

const stage = Stage.inherited();
stage.give("board-open");
console.log("Demo: a scripted test run, which is meant to fail.");
await stage.waitFor("reported");
await stage.pause(5);
console.log("PASS  an empty cart costs nothing");
console.log("FAIL  two of an item cost double (cart.js:1): expected 8, got 4");
stage.give("task-failed");
process.exitCode = 1;
