import type { ComponentChildren } from "preact";

/** A titled part of a page. `actions` stand beside the title. */
export function Section(props: { title: string; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="hub-section" aria-label={props.title} tabIndex={-1}>
      <header>
        <h2>{props.title}</h2>
        {props.actions && <div class="row">{props.actions}</div>}
      </header>
      {props.children}
    </section>
  );
}
