import { parentPort } from "node:worker_threads";
import type { Frame } from "./frame";
import { LiveScreen } from "./live-screen";

// A window's screens are drawn in this thread, so that no amount of output stalls the editor's extensions.

/** Without `output`, the command has ended. */
export interface ToScreens {
  run: number;
  output?: string;
}
export interface FromScreens {
  run: number;
  frame: Frame;
}

const FRAME_GAP_MS = 300;

const screens = new Map<number, LiveScreen>();
const drawn = new Set<number>();

function noteDrawn(run: number): void {
  if (drawn.size === 0) setTimeout(sendFrames, FRAME_GAP_MS);
  drawn.add(run);
}

function sendFrames(): void {
  for (const run of drawn) {
    const frame = screens.get(run)?.frame();
    if (frame) parentPort?.postMessage({ run, frame } satisfies FromScreens);
  }
  drawn.clear();
}

parentPort?.on("message", ({ run, output }: ToScreens) => {
  if (output === undefined) {
    screens.get(run)?.dispose();
    screens.delete(run);
    return;
  }
  const screen = screens.get(run) ?? new LiveScreen();
  screens.set(run, screen);
  screen.write(output, () => noteDrawn(run));
});
