import "./form.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../kit/controls";
import { ErrorNotice } from "../../parts/notice";
import { counted } from "../../parts/words";
import { Section } from "../pieces/section";
import type { SectionFocus } from "../place";
import type { Form } from "./use-form";

interface SettingsPageProps<Name extends string> {
  form: Form<Name>;
  /** Each by its title. One that is false is left out. */
  sections: Record<string, ComponentChildren>;
  focus: SectionFocus;
}

/** Sections beside their table of contents, as in the editor's own settings, over one bar that saves them all. */
export function SettingsPage<Name extends string>({ form, sections, focus }: SettingsPageProps<Name>) {
  const titles = Object.keys(sections).filter((title) => sections[title]);
  const scroller = useRef<HTMLDivElement>(null);
  const [inSight, setInSight] = useState(titles[0]);
  const elementOf = (title: string) =>
    scroller.current?.querySelector<HTMLElement>(`[aria-label="${CSS.escape(title)}"]`);

  function show(title: string) {
    const section = elementOf(title);
    (section?.querySelector<HTMLElement>("[data-at-fault='true'] input") ?? section)?.focus({ preventScroll: true });
    section?.scrollIntoView();
  }
  useLayoutEffect(() => focus && show(focus.title), [focus]);

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }) {
    const line = currentTarget.getBoundingClientRect().top + 80;
    setInSight(titles.findLast((title) => (elementOf(title)?.getBoundingClientRect().top ?? 0) <= line));
  }

  return (
    <>
      <div ref={scroller} class="page-body settings" onScroll={onScroll}>
        <nav aria-label="Sections">
          {titles.map((title) => (
            <button key={title} type="button" aria-current={title === inSight} onClick={() => show(title)}>
              {title}
            </button>
          ))}
        </nav>
        <div>
          {titles.map((title) => (
            <Section key={title} title={title}>
              {sections[title]}
            </Section>
          ))}
        </div>
      </div>
      {(form.changeCount > 0 || form.wasSaved) && (
        <div class="save-bar stack">
          <ErrorNotice error={form.error} />
          <div class="row">
            <span role="status">{form.changeCount > 0 ? counted(form.changeCount, "unsaved change") : "Saved."}</span>
            <Button look="secondary" isDisabled={form.changeCount === 0} onPress={form.discard}>
              Discard changes
            </Button>
            <Button isDisabled={form.changeCount === 0} onPress={form.save}>
              Save
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
