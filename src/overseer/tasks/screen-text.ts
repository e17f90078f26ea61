const COLUMNS = 1000;

/** The lines that raw terminal output leaves on screen: colours gone, and only the last frame of a progress bar. */
export async function screenText(output: string): Promise<string> {
  const { Terminal } = await import("@xterm/headless");
  const terminal = new Terminal({
    cols: COLUMNS,
    rows: 24,
    scrollback: 500,
    convertEol: true,
    allowProposedApi: true,
    logLevel: "off",
  });
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  let text = "";
  for (let row = 0; row < terminal.buffer.active.length; row++) {
    const line = terminal.buffer.active.getLine(row);
    text += (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "");
  }
  terminal.dispose();
  return text.trim();
}
