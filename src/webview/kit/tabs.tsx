import "./tabs.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface TabsProps<Tab extends string> {
  label: string;
  tabs: readonly Tab[];
  chosen: Tab;
  onChoose(tab: Tab): void;
  /** The chosen tab's content. */
  children: ComponentChildren;
}

export function Tabs<Tab extends string>({ label, tabs, chosen, onChoose, children }: TabsProps<Tab>) {
  const id = useId();

  function onKeyDown({ key }: KeyboardEvent) {
    const step = STEPS[key];
    const next = step && tabs.at((tabs.indexOf(chosen) + step) % tabs.length);
    if (!next) return;
    onChoose(next);
    document.getElementById(`${id}-${next}`)?.focus();
  }

  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            id={`${id}-${tab}`}
            type="button"
            role="tab"
            aria-selected={tab === chosen}
            tabIndex={tab === chosen ? 0 : -1}
            onClick={() => onChoose(tab)}
          >
            {tab}
          </button>
        ))}
      </div>
      <div class="tab-panel" role="tabpanel" aria-labelledby={`${id}-${chosen}`}>
        {children}
      </div>
    </>
  );
}
