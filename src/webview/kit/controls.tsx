import "./controls.css";
import type { ComponentChildren } from "preact";
import { defineToolkit } from "./toolkit";

export interface ButtonProps {
  /** A quiet button has no fill, like those in the editor's toolbars. */
  look?: "primary" | "secondary" | "quiet";
  isDisabled?: boolean;
  onPress(): void;
  children: ComponentChildren;
}

export function Button({ look = "primary", isDisabled = false, onPress, children }: ButtonProps) {
  defineToolkit();
  return (
    <vscode-button
      appearance={look === "primary" ? "primary" : "secondary"}
      data-look={look}
      disabled={isDisabled}
      onClick={() => isDisabled || onPress()}
    >
      <div class="button-label">{children}</div>
    </vscode-button>
  );
}

/** A toolbar's button: a codicon, with its label as the tooltip. */
export function IconButton({ icon, label, onPress }: { icon: string; label: string; onPress(): void }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onPress}>
      <span class={`codicon codicon-${icon}`} aria-hidden="true" />
    </button>
  );
}

export function Checkbox(props: { isChecked: boolean; onChange(isChecked: boolean): void; label: string }) {
  defineToolkit();
  // The toolkit also reports a change that we made.
  const onChange = ({ target }: Event) => {
    if ((target as HTMLInputElement).checked !== props.isChecked) props.onChange(!props.isChecked);
  };
  return (
    <vscode-checkbox checked={props.isChecked} onChange={onChange}>
      {props.label}
    </vscode-checkbox>
  );
}

/** The toolkit's own badge has an inline style, which the page's policy refuses. */
export function Badge({ children }: { children: ComponentChildren }) {
  return <span class="badge">{children}</span>;
}
