import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** True where the inbox's keys work. A card in a chat has none. */
export const HasKeys = createContext(false);

/** Shows the key that presses the control around it. The key does just that, so the two cannot disagree. */
export function KeyCap({ name }: { name: string | number }) {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: it takes no focus
  return useContext(HasKeys) ? <kbd class="key-cap" data-key={String(name).toUpperCase()} aria-hidden="true" /> : null;
}

export function pressKeyCap(within: Element | null | undefined, name: string): boolean {
  const cap = within?.querySelector<HTMLElement>(`[data-key="${CSS.escape(name.toUpperCase())}"]`);
  cap?.click();
  return !!cap;
}
