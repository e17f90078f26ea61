// With no editor: how long a thread like the extension host's is held up while 20 watched terminals print 1 MB/s between them.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { ScreenThread } from "../../src/extension/screen-thread";
import type { Figure } from "./support/figure";

export const isOptional = true;

const TERMINALS = 20;
const SECONDS = 10;
const PIECES_A_SECOND = 50;
const PIECE_BYTES = 1_000_000 / TERMINALS / PIECES_A_SECOND;

async function* output() {
  const startedAt = performance.now();
  for (let piece = 0; piece < SECONDS * PIECES_A_SECOND; piece++) {
    await delay(startedAt + (piece * 1000) / PIECES_A_SECOND - performance.now());
    yield `\x1b[32m✓\x1b[0m test ${piece} ${"passes ".repeat(10)}\r\n`.repeat(20).slice(-PIECE_BYTES);
  }
}

export async function measure(): Promise<Figure[]> {
  const thread = new ScreenThread(`${__dirname}/../../dist/node/screens.mjs`, (_level, message) =>
    console.error(message),
  );
  const delays = monitorEventLoopDelay({ resolution: 1 });
  const before = performance.eventLoopUtilization();
  let frames = 0;
  delays.enable();
  for (let terminal = 0; terminal < TERMINALS; terminal++) thread.draw({ read: output }, () => frames++);
  await delay(SECONDS * 1000);
  const { utilization } = performance.eventLoopUtilization(before);
  thread.dispose();
  assert.ok(frames > 0, "No screen was drawn.");
  return [
    { name: "Watching 20 terminals: thread held up, p99", value: delays.percentile(99) / 1e6, unit: "ms" },
    { name: "Watching 20 terminals: thread busy", value: 100 * utilization, unit: "%" },
  ];
}
