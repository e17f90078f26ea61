import { setTimeout as delay } from "node:timers/promises";
import { type Figure, median, percentile } from "./figure";
import { alertNumber } from "./fleet";
import type { ProbedEditor } from "./probed-editor";

const LOADS = 5;
const CARDS = 60;
/** Each sample starts from rest. */
const REST_MS = 300;

/** What `read` gives after each of several loads of the window. */
async function atEachLoad<Sample>({ window, isReady }: ProbedEditor, read: () => Promise<Sample>) {
  const samples: Sample[] = [];
  for (let load = 0; load < LOADS; load++) {
    if (load > 0) await window.reload().then(isReady);
    samples.push(await read());
  }
  return samples;
}

/** In an editor without Overseer, whose own extensions start in those seconds too. */
export async function bareStallAtStart(editor: ProbedEditor): Promise<number> {
  return median(await atEachLoad(editor, () => editor.probe("longestAtStart")));
}

/** The editor's own figure, which is loading the code and calling `activate`, and the stalls that it leaves out. */
export async function activation(editor: ProbedEditor): Promise<Figure[]> {
  const { window, probe } = editor;
  async function shownFor(name: string) {
    const row = window.page.locator(".runtime-extensions-editor .extension", { hasText: name });
    return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())[1]);
  }
  const loads = await atEachLoad(editor, async () => {
    const stall: number = await probe("longestAtStart");
    await probe("run", { command: "workbench.action.showRuntimeExtensions" });
    const [ours, empty] = [await shownFor("Overseer"), await shownFor("Bench empty")];
    await probe("run", { command: "workbench.action.closeAllEditors" });
    // Any but those that show a view would do. With nothing paused, this one changes nothing.
    const command: number = await probe("longestDuring", { command: "overseer.resume" });
    return { ours, empty, stall, command };
  });
  const usual = (name: keyof (typeof loads)[number]) => ({
    unit: "ms",
    value: median(loads.map((each) => each[name])),
  });
  const baseline = { name: "an empty extension", value: usual("empty").value };
  return [
    { name: "Activation", ...usual("ours"), baseline, target: { times: 3, atMost: 50 } },
    {
      name: "Activation, the first time after an install",
      unit: "ms",
      value: loads[0].ours,
      baseline: { ...baseline, value: loads[0].empty },
    },
    { name: "Longest stall in a window's first 5 s", ...usual("stall") },
    { name: "Stall at a window's first command", ...usual("command") },
  ];
}

/** From before the request is sent until the status bar's text has changed in the browser. */
export async function badge({ window, person, probe }: ProbedEditor): Promise<Figure[]> {
  async function timed(id: string, act: () => Promise<unknown>) {
    await delay(REST_MS);
    await window.page.evaluate(watchText, `.statusbar [id="${id}"]`);
    const startedAt = Date.now();
    await act();
    return (await window.page.evaluate(() => globalThis.textChanged)) - startedAt;
  }
  await probe("run", { command: "notifications.toggleDoNotDisturbMode" });
  await delay(10 * REST_MS);
  const [ours, bare] = [[], []] as number[][];
  for (let number = 1; number <= CARDS; number++) {
    ours.push(await timed("overseer.overseer.inbox", () => person.call("inbox.alert", alertNumber(1e6 + number))));
    bare.push(await timed("bench.probe.badge", () => probe("setBadge", { text: String(number) })));
  }
  const baseline = { name: "an extension that only sets its item", value: percentile(bare, 95) };
  const name = "Card raised to badge changed, p95";
  return [{ name, unit: "ms", value: percentile(ours, 95), baseline, target: { atMost: 50 } }];
}

function watchText(selector: string) {
  const item = document.querySelector(selector);
  const before = item.textContent;
  globalThis.textChanged = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (item.textContent === before) return;
      observer.disconnect();
      resolve(Date.now());
    });
    observer.observe(item, { subtree: true, childList: true, characterData: true });
  });
}
