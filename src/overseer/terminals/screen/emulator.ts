import { type ITerminalInitOnlyOptions, type ITerminalOptions, Terminal } from "@xterm/headless";

// Sequences that repeat a character, a scroll or a tab. The terminal would do so two billion times if told to.
const REPEATING = ["b", "S", "T", "L", "M", "I", "Z"];

/** A terminal with no display, which ignores a repeat of more than `mostRepeats`. */
export function newEmulator(options: ITerminalOptions & ITerminalInitOnlyOptions, mostRepeats: number): Terminal {
  const terminal = new Terminal({ ...options, allowProposedApi: true, logLevel: "off" });
  for (const final of REPEATING) {
    terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > mostRepeats);
  }
  return terminal;
}
