/** Whether a key press belongs to a field, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])");
}

/** Where a key leads from the row at `from`, and which way to look if that row cannot be stopped at. */
export function moveFor(event: KeyboardEvent, from: number, { count, page }: { count: number; page: number }) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return undefined;
  const to = (index: number, step: number) => ({ index: Math.max(0, Math.min(count - 1, index)), step });
  switch (event.key) {
    case "ArrowDown":
    case "j":
      return to(from + 1, 1);
    case "ArrowUp":
    case "k":
      return to(from - 1, -1);
    case "PageDown":
      return to(from + page, 1);
    case "PageUp":
      return to(from - page, -1);
    case "Home":
      return to(0, 1);
    case "End":
      return to(count - 1, -1);
    default:
      return undefined;
  }
}
