import { activation, badge } from "./support/editor-figures";
import { stall } from "./support/editor-stall";
import type { Figure } from "./support/figure";
import { fleetHome, type Scale, tenfold } from "./support/fleet";
import { type ProbedEditor, startProbedEditor } from "./support/probed-editor";

export const needsPackage = true;

async function inEditor(scale: Scale, steps: ((editor: ProbedEditor) => Promise<Figure[]>)[]) {
  const probed = await startProbedEditor((await fleetHome(scale)).home);
  try {
    const figures: Figure[] = [];
    for (const step of steps) figures.push(...(await step(probed)));
    return figures;
  } finally {
    await probed.editor.stop();
  }
}

export async function measure(): Promise<Figure[]> {
  const [started, raised, ...stalls] = await inEditor(1, [activation, badge, stall]);
  const [startedLarge, raisedLarge] = await inEditor(10, [activation, badge]);
  return [started, tenfold(started, startedLarge.value), raised, tenfold(raised, raisedLarge.value), ...stalls];
}
