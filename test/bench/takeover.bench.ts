// How long no host answers when the host's window goes, with two real windows and an overseer running.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { HostClient } from "../../src/overseer/api/client";
import { startEditor } from "../rig/editor";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startScriptedAgent } from "../support/scripted-agent";
import { type Figure, median } from "./support/figure";

export const needsPackage = true;
export const isOptional = true;

const ROUNDS = 5;
const PATIENCE_MS = 90_000;

export async function measure(): Promise<Figure[]> {
  const editor = await startEditor();
  const agent = await startScriptedAgent();
  const host = new HostClient(editor.globalStorage, "person", { noHostMs: PATIENCE_MS });
  const joined = (count: number) =>
    eventually(async () => assert.equal((await host.call("host.status", {})).windows, count), PATIENCE_MS);

  /** From the old host's last answer to the new one's first. */
  async function gapMs(endHost: (pid: number) => unknown) {
    const { pid } = await host.call("host.status", {});
    let lastAnswerAt = performance.now();
    const ending = endHost(pid);
    for (;;) {
      const status = await host.call("host.status", {}, { noHostMs: 0, lostHostMs: 0 }).catch(() => undefined);
      if (status && status.pid !== pid) break;
      if (status) lastAnswerAt = performance.now();
      await delay(10);
    }
    const gap = performance.now() - lastAnswerAt;
    await ending;
    return Math.round(gap);
  }

  try {
    let hosting = await editor.openWindow(scratchFolder());
    await host.call("settings.set", { key: "customBackends", value: { scripted: agent.backend() } });
    await host.call("agents.set", { agent: "global", backend: "scripted" });
    await host.call("agents.start", { agent: "global" });
    const figures: Figure[] = [];
    for (const how of ["closed", "killed"]) {
      const gaps: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const other = await editor.openWindow(scratchFolder());
        await joined(2);
        // Lets the new window finish starting its other extensions.
        await delay(5000);
        gaps.push(await gapMs((pid) => (how === "killed" ? process.kill(pid, "SIGKILL") : hosting.close())));
        if (how === "killed") await hosting.close();
        await joined(1);
        hosting = other;
      }
      figures.push({ name: `No host answers after its window is ${how}`, value: median(gaps), unit: "ms" });
    }
    return figures;
  } finally {
    await editor.stop();
    await agent.stop();
  }
}
