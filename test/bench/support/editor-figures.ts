import { setTimeout as delay } from "node:timers/promises";
import { type Figure, median, percentile } from "./figure";
import { alertNumber } from "./fleet";
import type { ProbedEditor } from "./probed-editor";

const LOADS = 3;
const CARDS = 60;
/** Each sample starts from rest. */
const REST_MS = 300;

/** The editor's own figure: loading the code, and the call of `activate`. */
export async function activation({ window, probe, isReady }: ProbedEditor): Promise<Figure[]> {
  const [ours, empty] = [[], []] as number[][];
  async function shownFor(name: string) {
    const row = window.page.locator(".runtime-extensions-editor .extension", { hasText: name });
    return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())[1]);
  }
  for (let load = 0; load < LOADS; load++) {
    if (load > 0) await window.reload().then(isReady);
    await probe("run", { command: "workbench.action.showRuntimeExtensions" });
    ours.push(await shownFor("Overseer"));
    empty.push(await shownFor("Bench empty"));
    await probe("run", { command: "workbench.action.closeAllEditors" });
  }
  const baseline = { name: "an empty extension", value: median(empty) };
  return [{ name: "Activation", unit: "ms", value: median(ours), baseline, target: { times: 3, atMost: 50 } }];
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
