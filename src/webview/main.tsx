import "@vscode/codicons/dist/codicon.css";
import "./page.css";
import { render } from "preact";
import { App } from "./app";
import { request } from "./link/bridge";

for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => void request({ type: "touched" }), true);

const root = document.getElementById("root");
if (root) render(<App kind={root.dataset.kind} />, root);
