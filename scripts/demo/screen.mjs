import { EventEmitter, once } from "node:events";
import { styleText } from "node:util";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
// Overseer sends this before it types an answer, so that the person's draft is kept.
const SET_DRAFT_ASIDE = "\x1b[115;5u";
// biome-ignore lint/suspicious/noControlCharactersInRegex: it reads a terminal's keys.
const KEY = /\x1b\[[\d;]*[@-~]|[\s\S]/gu;
const INTERRUPT = "\x03";
const BACKSPACES = ["\x7f", "\b"];

/** The stand-in's terminal: lines of output above one line of input. */
export class Screen {
  #lines = new EventEmitter();
  #draft = [];
  #aside = [];
  #isPasting = false;

  constructor({ onInterrupt, onUnwantedLine }) {
    process.stdin.setRawMode(true).setEncoding("utf8");
    process.stdin.on("data", (keys) => {
      for (const [key] of keys.matchAll(KEY)) {
        if (key === INTERRUPT) onInterrupt();
        const line = this.#press(key);
        if (line && !this.#lines.emit("line", line)) onUnwantedLine();
      }
      this.#showDraft();
    });
  }

  print(text, style = "reset") {
    process.stdout.write(`\r\x1b[K${styleText(style, text.replace(/[^\P{Cc}\n]/gu, " "))}\n`);
    this.#showDraft();
  }

  async nextLine(signal) {
    return (await once(this.#lines, "line", { signal }))[0];
  }

  /** Returns the line, if this key submits one. */
  #press(key) {
    if (key === PASTE_START || key === PASTE_END) this.#isPasting = key === PASTE_START;
    else if (key === SET_DRAFT_ASIDE) [this.#aside, this.#draft] = [this.#draft, []];
    else if (BACKSPACES.includes(key)) this.#draft.pop();
    else if (!/\p{Cc}/u.test(key)) this.#draft.push(key);
    else if (this.#isPasting) this.#draft.push(" ");
    else if (key === "\r") {
      const line = this.#draft.join("").trim();
      [this.#draft, this.#aside] = [this.#aside, []];
      return line;
    }
    return undefined;
  }

  /** Only its end, since a line that has wrapped cannot be cleared. */
  #showDraft() {
    const shown = this.#draft.slice(-Math.floor(process.stdout.columns / 3)).join("");
    process.stdout.write(`\r\x1b[Kdemo> ${shown}`);
  }
}
