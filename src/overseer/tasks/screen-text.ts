import { Terminal } from "@xterm/headless";

const COLUMNS = 1000;
const ROWS = 24;
// Sequences that repeat a character, a scroll or a tab. The terminal would do so two billion times if told to.
const REPEATING = ["b", "S", "T", "L", "M", "I", "Z"];

/** The lines that raw terminal output leaves on screen: colours gone, and only the last frame of a progress bar. */
export async function screenText(output: string): Promise<string> {
  const terminal = new Terminal({
    cols: COLUMNS,
    rows: ROWS,
    scrollback: 500,
    convertEol: true,
    allowProposedApi: true,
    logLevel: "off",
  });
  for (const final of REPEATING) terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > ROWS);
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  let text = "";
  for (let row = 0; row < terminal.buffer.active.length; row++) {
    const line = terminal.buffer.active.getLine(row);
    text += (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "");
  }
  terminal.dispose();
  return text.trim();
}
