import "./entry.css";
import type { ComponentChildren } from "preact";
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { Age } from "../../parts/facts";
import { Icon } from "../../parts/icon";

interface EntryProps {
  icon: string;
  title: string;
  at?: number;
  isPersons?: boolean;
  children: ComponentChildren;
}

export function Entry({ icon, title, at, isPersons, children }: EntryProps) {
  return (
    <div class="chat-entry" data-persons={isPersons}>
      <span class="chat-avatar">
        <Icon icon={icon} />
      </span>
      <p class="row">
        <strong>{title}</strong> <span class="muted">{at !== undefined && <Age at={at} />}</span>
      </p>
      <div class="chat-said">{children}</div>
    </div>
  );
}

/** The ids of the open folds, which outlive their rows. */
export const OpenFolds = createContext(new Set<string>());

/** One quiet line, which opens to show the rest. */
export function Fold(props: { id: string; title: string; gist: string; children: ComponentChildren }) {
  const openFolds = useContext(OpenFolds);
  const [isOpen, setIsOpen] = useState(openFolds.has(props.id));
  function toggle() {
    if (isOpen) openFolds.delete(props.id);
    else openFolds.add(props.id);
    setIsOpen(!isOpen);
  }
  return (
    <div class="chat-fold">
      <button type="button" class="muted" aria-expanded={isOpen} data-row-focus onClick={toggle}>
        <Icon icon={isOpen ? "chevron-down" : "chevron-right"} />
        <strong>{props.title}</strong> {!isOpen && <span>{props.gist}</span>}
      </button>
      {isOpen && props.children}
    </div>
  );
}
