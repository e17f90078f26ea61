import { newEmulator } from "../terminals/screen/emulator";

const COLUMNS = 1000;
const ROWS = 24;

/** The lines that raw terminal output leaves on screen: colours gone, and only the last frame of a progress bar. */
export async function screenText(output: string): Promise<string> {
  const terminal = newEmulator({ cols: COLUMNS, rows: ROWS, scrollback: 500, convertEol: true }, ROWS);
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  let text = "";
  for (let row = 0; row < terminal.buffer.active.length; row++) {
    const line = terminal.buffer.active.getLine(row);
    text += (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "");
  }
  terminal.dispose();
  return text.trim();
}
