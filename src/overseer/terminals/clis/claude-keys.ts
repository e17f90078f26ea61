// Ctrl+S sets the person's draft aside until after the submit. The dot makes sure that there is a draft: on a blank line
// Ctrl+S would bring an older one back, and a line left in shell mode would run the answer as a command.
// The key is written as an escape sequence, because its control character is ignored within more than about 64 bytes.
// The dot is pasted, because in Vim's normal mode a typed one repeats the last edit.
const SET_DRAFT_ASIDE = `${pasted(".")}\x1b[115;5u`;

/** Removes that dot. Sent with the answer, it would overtake Enter and remove the answer's last letter instead. */
export const KEYS_AFTER_SUBMIT = "\x7f";

/** The keys that submit `text` as the person's own prompt. It must hold no control characters but newlines and tabs. */
export function keysToSubmit(text: string): string {
  // After a backslash, Enter only starts a new line.
  return `${SET_DRAFT_ASIDE}${pasted(text.replace(/\\$/, "\\ "))}\r`;
}

function pasted(text: string): string {
  return `\x1b[200~${text}\x1b[201~`;
}
