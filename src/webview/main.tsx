import "@vscode/codicons/dist/codicon.css";
import "./page.css";
import { render } from "preact";
import { App } from "./app";
import { request } from "./link/bridge";

for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => void request({ type: "touched" }), true);

const root = document.getElementById("root");
// The editor hides a page and holds its messages until it has loaded, and an icon drawn sooner makes that wait for the font.
if (root) addEventListener("load", () => render(<App kind={root.dataset.kind} />, root), { once: true });
