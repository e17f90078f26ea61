// A first screen is a picture of a page's first rows. It is small enough to come inside the page, so it shows while the
// editor serves the page's own code, which then draws the same rows in the same places.

import "../parts/virtual-list.css";
import "./first.css";
import { type ComponentChildren, render } from "preact";
import type { MessageToPage } from "../../extension/panels/messages";
import type { Opening } from "../../extension/panels/opening";

/** For a slow host, and for a page that is moved, which loads again and is sent no opening. */
const OPENING_LIMIT_MS = 100;

declare global {
  interface Window {
    /** Clears the page for its own code, and gives it the opening if that has come. */
    endFirstScreen?(): Opening | undefined;
  }
}

export function showFirstScreen(draw: (opening: Opening) => ComponentChildren): void {
  const root = document.getElementById("root");
  const own = document.currentScript;
  if (!root || !own) return;
  let opening: Opening | undefined;
  let isLoading = false;

  const loadPage = () => {
    if (isLoading) return;
    isLoading = true;
    const { styles, script } = own.dataset;
    // A picture that will never come to life must not stay.
    const add = (tag: string, properties: object) =>
      document.head.append(Object.assign(document.createElement(tag), { nonce: own.nonce, onerror: end }, properties));
    // The script measures what it draws, so it runs after the styles have come.
    add("link", { rel: "stylesheet", href: styles, onload: () => add("script", { src: script }) });
    add("link", { rel: "preload", as: "script", href: script });
  };

  const onMessage = ({ origin, data }: MessageEvent<MessageToPage>) => {
    if (origin !== window.origin || data.type !== "opening") return;
    opening = data.opening;
    // A pause has a banner, whose button needs the toolkit.
    if (!opening.agents.paused) render(draw(opening), root);
    requestAnimationFrame(() => setTimeout(loadPage));
  };

  const end = () => {
    removeEventListener("message", onMessage);
    render(null, root);
    root.inert = false;
    // Another copy of Preact draws next, and this one has left its marks on the element.
    root.replaceWith(root.cloneNode());
    document.getElementById("first-styles")?.remove();
    return opening;
  };

  root.inert = true;
  addEventListener("message", onMessage);
  addEventListener("load", () => setTimeout(loadPage, OPENING_LIMIT_MS));
  window.endFirstScreen = end;
}

/** Stands in for a `VirtualList`. It draws the rows that could be in sight if none were lower than `leastRowHeight`. */
export function FirstRows(props: { header?: ComponentChildren; rows: ComponentChildren[]; leastRowHeight: number }) {
  return (
    <section class="page-body virtual-list">
      <div class="virtual-header">{props.header}</div>
      <ul>
        {props.rows.slice(0, Math.ceil(innerHeight / props.leastRowHeight) + 1).map((row, index) => (
          <li key={index} class="virtual-row">
            {row}
          </li>
        ))}
      </ul>
    </section>
  );
}
