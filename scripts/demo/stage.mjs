import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { REPOSITORY } from "../commands.mjs";

export const CLI = join(REPOSITORY, "dist", "cli.js");
export const scriptPath = (name) => join(REPOSITORY, "scripts", "demo", name);

const POLL_GAP_MS = 200;

/** Keeps the demo's processes in step. A cue is a file, so it outlasts a reload of the window. */
export class Stage {
  constructor(folder, pace) {
    this.folder = folder;
    this.pace = pace;
  }

  static inherited() {
    const { DEMO_CUES, DEMO_PACE } = process.env;
    if (!DEMO_CUES) throw new Error("This is a part of the demo. Start it with: npm start -- --demo");
    return new Stage(DEMO_CUES, Number(DEMO_PACE));
  }

  variables() {
    return { DEMO_CUES: this.folder, DEMO_PACE: String(this.pace) };
  }

  give(cue) {
    writeFileSync(join(this.folder, cue), String(process.pid));
  }

  isGiven(cue) {
    return existsSync(join(this.folder, cue));
  }

  isGiverRunning(cue) {
    try {
      return process.kill(Number(readFileSync(join(this.folder, cue), "utf8")), 0);
    } catch {
      return false;
    }
  }

  async waitFor(cue, signal) {
    while (!this.isGiven(cue)) await delay(POLL_GAP_MS, undefined, { signal });
  }

  /** Time for a newcomer to read. */
  pause(seconds, signal) {
    return delay(seconds * 1000 * this.pace, undefined, { signal });
  }
}
