import type { Command } from "commander";

/** Makes a command of the form `verb TARGET WORDS...`, whose words are text even when they look like options. */
export function withFreeText(command: Command, action: (target: string, words: string[]) => Promise<void>): void {
  command.passThroughOptions().action(async (target: string, words: string[]) => {
    if (words.length === 1 && ["-h", "--help"].includes(words[0] ?? "")) command.help();
    await action(target, words[0] === "--" ? words.slice(1) : words);
  });
}
