// Quoted or plain words only, so that the shell can expand, redirect and run nothing else.
const MEMORY_COMMAND = /^overseer (?:remember|recall)(?: +(?:'[^']*'|"[^"$`\\!]*"|[\p{L}\p{N}_.,:/-]+))*$/u;

/** Whether a shell command does nothing but what the `remember` or `recall` tool does, which never asks. */
export function isMemoryCommand(command: unknown): boolean {
  return typeof command === "string" && MEMORY_COMMAND.test(command.trim());
}
