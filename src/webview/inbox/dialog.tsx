import "./dialog.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../kit/controls";
import { pressKeyCap } from "./key-cap";

export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.focus();
  }, []);
  function onKeyDown(event: KeyboardEvent) {
    const isPlain = !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isPlain && !(event.target instanceof HTMLInputElement) && pressKeyCap(dialog.current, event.key))
      event.preventDefault();
  }
  return (
    <dialog
      ref={dialog}
      class="inbox-dialog"
      aria-label={title}
      tabIndex={-1}
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <div class="stack">
        <header>
          <h2 class="one-line">{title}</h2>
          <IconButton icon="close" label="Close" onPress={() => dialog.current?.close()} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
