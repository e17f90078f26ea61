import { setTimeout as sleep } from "node:timers/promises";
import { systemClock } from "../../src/overseer/base/clock";
import { homePaths } from "../../src/overseer/base/home";
import { MIGRATIONS } from "../../src/overseer/host/migrations";
import { systemDisk } from "../../src/overseer/store/disk";
import { openStore } from "../../src/overseer/store/open-store";
import { addLedgerRows, addSessions } from "../support/large-board";
import { addAlerts } from "../support/large-inbox";
import { scratchFolder } from "../support/scratch";
import { type Figure, median } from "./support/figure";
import { startProbedEditor } from "./support/probed-editor";

export const needsPackage = true;

const ROWS = 10_000;
const ROUNDS = 11;
const FRAMES = 120;
const REST_MS = 500;

async function largeHome() {
  const home = scratchFolder("home");
  const folder = homePaths(home).store;
  const store = await openStore({ folder, migrations: MIGRATIONS, disk: systemDisk, clock: systemClock, log() {} });
  addSessions(store, ROWS, Date.now());
  addLedgerRows(store, ROWS, Date.now());
  addAlerts(store, ROWS, Date.now());
  await store.close();
  return home;
}

/**
 * Resolves with the times at which a webview has painted its first row, and the rest: the open card, or the latest of
 * the ledger. code-server serves webviews from its own origin.
 */
async function contentShows() {
  async function paintedAt(selector: string) {
    const frame = () => document.querySelector("iframe.webview")?.contentDocument?.querySelector("#active-frame");
    while (!frame()?.contentDocument.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 4));
    await new Promise((resolve) => frame().contentWindow.requestAnimationFrame(resolve));
    // The first task after that frame.
    await scheduler.postTask(() => {}, { priority: "user-blocking" });
    return Date.now();
  }
  const [rows, whole] = await Promise.all([
    paintedAt("#content, [data-row-focus] strong, [title^='Alert ']"),
    paintedAt("#content, .inbox-pane .card, .board-latest li"),
  ]);
  return { rows, whole };
}

async function scroll(list: Element, frames: number) {
  for (let frame = 0; frame < frames; frame++) {
    list.scrollTop += 100;
    await new Promise(requestAnimationFrame);
  }
}

export async function measure(): Promise<Figure[]> {
  const { editor, window, probe } = await startProbedEditor(await largeHome());
  try {
    const openers = {
      empty: () => probe("openEmptyPanel"),
      Inbox: () => probe("run", { command: "overseer.openInbox" }),
      Board: () => probe("run", { command: "overseer.openBoard" }),
    };
    async function openMs(name: string) {
      await probe("run", { command: "workbench.action.closeAllEditors" });
      await window.page.locator("iframe.webview").waitFor({ state: "detached" });
      await sleep(REST_MS);
      const [shownAt, askedAt] = await Promise.all([window.page.evaluate(contentShows), openers[name]()]);
      return { rows: shownAt.rows - askedAt, whole: shownAt.whole - askedAt };
    }
    const times = { empty: [], Inbox: [], Board: [] };
    for (let round = 0; round <= ROUNDS; round++) for (const name in times) times[name].push(await openMs(name));
    // The first round also starts the editor's service worker.
    const usualMs = (name: string, part = "rows") => median(times[name].slice(1).map((each) => each[part]));
    const baseline = { name: "empty webview", value: usualMs("empty") };

    const devTools = await editor.context.newCDPSession(window.page);
    await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
    const cpuMs = async () =>
      1000 * (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
    async function frameMs(name: string) {
      const list = window.webview().getByRole("region", { name, exact: true });
      await list.getByRole("listitem").first().waitFor();
      const before = await cpuMs();
      await list.evaluate(scroll, FRAMES);
      return ((await cpuMs()) - before) / FRAMES;
    }
    const frames = { unit: "ms", target: { atMost: 16 } };
    const sessionsMs = await frameMs("Sessions");
    await window.webview().getByRole("button", { name: "Ledger", exact: true }).click();
    const ledgerMs = await frameMs("Ledger");
    return [
      ...["Inbox", "Board"].flatMap((name) => [
        {
          name: `${name} open to content, 10,000 rows`,
          value: usualMs(name),
          unit: "ms",
          baseline,
          target: { times: 1.5 },
        },
        { name: `${name} open to whole and usable`, value: usualMs(name, "whole"), unit: "ms", baseline },
      ]),
      { ...frames, name: "CPU for a frame, scrolling 10,000 sessions", value: sessionsMs },
      { ...frames, name: "CPU for a frame, scrolling a ledger of 10,000", value: ledgerMs },
    ];
  } finally {
    await editor.stop();
  }
}
