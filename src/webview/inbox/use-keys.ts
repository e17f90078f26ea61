import { useLayoutEffect, useRef } from "preact/hooks";
import { moveFor } from "../parts/list-keys";
import { pressKeyCap } from "./key-cap";
import { GUARD_MS } from "./use-cursor";
import type { InboxState } from "./use-inbox";

const PAGE_ROWS = 10;
const EXTENDS: Record<string, number> = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };

interface Needs {
  inbox: InboxState;
  /** Returns why the open card takes no digit now, if it takes none. */
  whyNoOption(): string | undefined;
  tell(hint: string | undefined): void;
  showKeys(): void;
}

const find = (selector: string) => document.querySelector<HTMLElement>(selector);

/** The inbox's keys. They act wherever the keyboard is in the page, except in a text box or a dialog. */
export function useKeys({ inbox, whyNoOption, tell, showKeys }: Needs): void {
  const strayKeyAt = useRef(-Infinity);
  const { ids = [], cursor, selected } = inbox;
  const at = ids.indexOf(cursor.id ?? "");

  /** Returns why it did not. */
  function pickOption(key: string): string | undefined {
    const whyNot = whyNoOption();
    if (whyNot) return whyNot;
    const part = document.activeElement?.closest(".card-part") ?? find(".card-part");
    if (!pressKeyCap(part ?? find(".card"), key)) return `There is no option ${key}.`;
    // A question with one answer is done with, so the next digit is for the next question.
    const next = part?.nextElementSibling?.querySelector<HTMLElement>("input, textarea");
    if (part?.querySelector("[type=radio]:checked")) (next ?? part.querySelector("textarea"))?.focus();
    return undefined;
  }

  function move(event: KeyboardEvent): boolean {
    const step = event.shiftKey ? EXTENDS[event.key.toLowerCase()] : undefined;
    const id = ids[step ? at + step : (moveFor(event, at, { count: ids.length, page: PAGE_ROWS })?.index ?? -1)];
    if (!id) return false;
    if (step) inbox.select([cursor.id ?? id, id], true);
    inbox.choose(id);
    return true;
  }

  /** Returns whether the key was ours. */
  function act(event: KeyboardEvent, target: Element): boolean {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isInBox = target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
    if (key === "Escape") {
      strayKeyAt.current = -Infinity;
      if (isInBox || selected.length === 0) inbox.choose(cursor.id);
      else inbox.clearSelection();
      return true;
    }
    if (isInBox || event.altKey) return false;
    if (event.ctrlKey || event.metaKey) {
      if (event.shiftKey || (key !== "a" && key !== "z")) return false;
      if (key === "a") inbox.select(ids, true);
      else void inbox.triage.undo();
      return true;
    }
    // In a card these scroll it, or move among its options.
    const isForCard = key.length > 1 && target.closest(".inbox-pane") !== null;
    if (!isForCard && move(event)) return true;
    if (event.repeat) return false;

    // Among other characters a key is part of some text, which the person thinks that they are typing elsewhere.
    if (/^[^z?]$/.test(key) && performance.now() - strayKeyAt.current < GUARD_MS) {
      tell("You are not typing in a box, so these keys do nothing. Pause, and R opens the box.");
      return false;
    }
    if (/^[1-9]$/.test(key)) tell(pickOption(key));
    else if (
      key === "r" ||
      (key === "Enter" && target.matches("body, .inbox-row > button, .virtual-list, .card-ticks input"))
    )
      ((target.closest(".card-part") ?? document).querySelector("textarea") ?? find(".inbox-pane"))?.focus();
    else if (key === "x" && cursor.id) inbox.select([cursor.id], !inbox.selection.has(cursor.id));
    else if (key === "z") void inbox.triage.undo();
    else if (key === "v") inbox.showView(inbox.view === "open" ? "snoozed" : "open");
    else if (key === "?") showKeys();
    else if (key === "t" && !find('[data-key="T"]')) tell("This card has no terminal.");
    else if (/^(?:[a-z]|Delete)$/.test(key)) {
      const within = selected.length > 0 ? find(".inbox-bulk") : find("main");
      return pressKeyCap(within, key === "Delete" ? "e" : key);
    } else return false;
    return true;
  }

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const target = event.target as Element;
      if (event.isComposing || find("dialog[open]")) return;
      if (event.key.length === 1 || event.key === "Escape") tell(undefined);
      if (act(event, target)) {
        event.preventDefault();
        // The editor acts on every key that reaches the page's window.
        event.stopPropagation();
      } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) strayKeyAt.current = performance.now();
    }
    document.addEventListener("keydown", onKeyDown, true);
    return () => document.removeEventListener("keydown", onKeyDown, true);
  });
}
