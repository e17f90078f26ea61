/**
 * The editor does not tell extensions a terminal's size. Programs draw from the top left and wrap their own text, so a grid
 * larger than any real one shows what the real one does.
 */
export const GRID = { columns: 500, rows: 150 };
/** How many rows of a screen, from its end, are read. */
export const FRAME_ROWS = 100;
/** How many frames go in one report. */
export const FRAMES_AT_ONCE = 10;

/** What a terminal shows at one moment. */
export interface Frame {
  rows: string[];
  /** The rows that are dim after their first characters, as an input box's placeholder is. */
  faint: number[];
  title: string;
}
