import "./fields.css";
import type { Ref } from "preact";

interface TextBoxProps {
  label: string;
  placeholder: string;
  value: string;
  onChange(value: string): void;
  /** Enter calls this, and Shift+Enter starts a new line. */
  onSubmit(): void;
  boxRef?: Ref<HTMLTextAreaElement>;
  /** An open list of completions, which gets each key first and says whether it used it. */
  completion?: { onKey(event: KeyboardEvent): boolean; listId: string; chosenId: string } | undefined;
}

/** A box that grows with its text. The toolkit's own cannot, and names itself "Text area". */
export function TextBox({ label, placeholder, value, onChange, onSubmit, boxRef, completion }: TextBoxProps) {
  function onKeyDown(event: KeyboardEvent) {
    if (!event.isComposing && completion?.onKey(event)) return event.preventDefault();
    // An input method uses Enter to accept a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    // An Enter that is still down from opening the box, or from choosing a completion, sends nothing.
    if (!event.repeat) onSubmit();
  }
  return (
    <textarea
      ref={boxRef}
      class="field"
      rows={1}
      aria-label={label}
      aria-controls={completion?.listId}
      aria-activedescendant={completion?.chosenId}
      placeholder={placeholder}
      title="Enter sends. Shift+Enter starts a new line."
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

export function Switch({ label, isOn, onPress }: { label: string; isOn: boolean; onPress(): void }) {
  return (
    <button type="button" class="switch" role="switch" aria-label={label} aria-checked={isOn} onClick={onPress}>
      <span class="switch-track" />
      {isOn ? "On" : "Off"}
    </button>
  );
}
