import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "../../src/overseer/terminals/screen/frame";

/** What the real CLI showed in a pseudo-terminal, without hooks, by size and scene, as in `90x16 idle`. */
export function realScreens(cli: string): Record<string, Frame> {
  const text = readFileSync(join(__dirname, "../fixtures/screens", `${cli}.txt`), "utf8");
  const screens = text.split(/^==== /m).slice(1);
  return Object.fromEntries(
    screens.map((screen) => {
      const [heading, ...rows] = screen.slice(0, -1).split("\n");
      const [, name, faint, title] = /^(.*?) \| faint ([\d,]*) \| ?(.*)$/.exec(heading);
      return [name, { rows, title, faint: faint.split(",").filter(Boolean).map(Number) }];
    }),
  );
}

/** The frame with some of its text changed. */
export function edited(frame: Frame, from: string | RegExp, to: string): Frame {
  return { ...frame, rows: frame.rows.join("\n").replace(from, to).split("\n") };
}

export const plainFrame = (text: string): Frame => ({ rows: text.split("\n"), faint: [], title: "" });
