import type { IBufferLine } from "@xterm/headless";
import { LIMITS } from "../../base/limits";
import { newEmulator } from "./emulator";
import { FRAME_ROWS, type Frame, GRID } from "./frame";

// Past this, output is dropped until the emulator has caught up. A flood scrolls off the screen anyway.
const MOST_UNPARSED = 4_000_000;
// A prompt mark, a space, and the cell that the cursor may cover.
const BEFORE_PLACEHOLDER = 3;

/** The screen that one command's output has drawn so far. */
export class LiveScreen {
  private readonly terminal = newEmulator({ cols: GRID.columns, rows: GRID.rows, scrollback: 0 }, GRID.columns);
  private unparsed = 0;
  private title = "";

  constructor() {
    this.terminal.onTitleChange((title) => {
      this.title = title.trim().slice(0, LIMITS.name);
    });
  }

  write(output: string, onDrawn: () => void): void {
    if (this.unparsed > MOST_UNPARSED) return;
    this.unparsed += output.length;
    this.terminal.write(output, () => {
      this.unparsed -= output.length;
      onDrawn();
    });
  }

  frame(): Frame {
    const { active } = this.terminal.buffer;
    const rows: string[] = [];
    const dim: boolean[] = [];
    for (let at = active.length - 1; at >= 0 && rows.length < FRAME_ROWS; at--) {
      const line = active.getLine(at);
      const text = (line?.translateToString(true) ?? "").replaceAll("\u00a0", " ").trimEnd().slice(0, GRID.columns);
      if (!line || (!text && rows.length === 0)) continue;
      rows.unshift(text);
      dim.unshift(isFaint(line, text));
    }
    return { rows, faint: dim.flatMap((isDim, at) => (isDim ? at : [])), title: this.title };
  }

  dispose(): void {
    this.terminal.dispose();
  }
}

function isFaint(line: IBufferLine, text: string): boolean {
  for (let column = BEFORE_PLACEHOLDER; column < text.length; column++) {
    if (text[column] !== " " && !line.getCell(column)?.isDim()) return false;
  }
  return text.length > BEFORE_PLACEHOLDER;
}
