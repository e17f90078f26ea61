// This runs in the editor's own thread. What follows so many characters is a prompt, not a program's name.
const LONGEST_COMMAND = 2000;
const MOST_COMMANDS = 50;
const QUOTED = String.raw`'[^']*'|"(?:\\"(?=.*")|[^"])*"`;
// A backslash escapes only what a shell would otherwise split on, so that a Windows path keeps its own.
const ESCAPED = String.raw`\\[ '"();&|]`;
const REDIRECTION = String.raw`(?:\d|&|\*)?[<>]{1,3}(?:&[\d-]|\s*(?:${QUOTED}|[^\s;&|()])*)`;
const SUBSTITUTION = String.raw`\$\([^()]*\)`;
const WORD = String.raw`(?:${QUOTED}|${ESCAPED}|${SUBSTITUTION}|[^\s;&|()<>])+`;
const TOKEN = new RegExp(String.raw`#[^\n]*|${REDIRECTION}|([;&|()\n])|(${WORD})`, "g");
const TO_UNQUOTE = new RegExp(`${QUOTED}|${ESCAPED}`, "g");

/** The words of each simple command in a line of sh, fish, PowerShell or cmd, without quotes, comments or redirections. */
export function commandsIn(commandLine: string): string[][] {
  const commands: string[][] = [[]];
  const line = commandLine.slice(0, LONGEST_COMMAND).replace(/[\\`]\r?\n/g, " ");
  for (const [, separator, word] of line.matchAll(TOKEN)) {
    if (separator) commands.push([]);
    else if (word) commands.at(-1)?.push(word.replace(TO_UNQUOTE, unquoted));
  }
  return commands.filter((words) => words.length > 0).slice(0, MOST_COMMANDS);
}

function unquoted(part: string): string {
  return part.startsWith("\\") ? part.slice(1) : part.slice(1, -1);
}
