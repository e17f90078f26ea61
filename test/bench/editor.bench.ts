import { activation, badge, bareStallAtStart } from "./support/editor-figures";
import { stall } from "./support/editor-stall";
import type { Figure } from "./support/figure";
import { fleetHome, type Scale, tenfold } from "./support/fleet";
import { type ProbedEditor, startProbedEditor } from "./support/probed-editor";

export const needsPackage = true;

/** With no scale, the editor has no Overseer. */
async function inEditor<Result>(scale: Scale | undefined, steps: ((editor: ProbedEditor) => Promise<Result>)[]) {
  const probed = await startProbedEditor(scale && (await fleetHome(scale)).home);
  try {
    const results: Result[] = [];
    for (const step of steps) results.push(await step(probed));
    return results;
  } finally {
    await probed.editor.stop();
  }
}

export async function measure(): Promise<Figure[]> {
  const [[started, first, atStart, atCommand], [raised], stalls] = await inEditor(1, [activation, badge, stall]);
  const [[startedLarge], [raisedLarge]] = await inEditor(10, [activation, badge]);
  const [bareMs] = await inEditor(undefined, [bareStallAtStart]);
  return [
    started,
    tenfold(started, startedLarge.value),
    first,
    { ...atStart, baseline: { name: "the editor without Overseer", value: bareMs } },
    atCommand,
    raised,
    tenfold(raised, raisedLarge.value),
    ...stalls,
  ];
}
