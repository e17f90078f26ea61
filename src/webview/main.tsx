import "@vscode/codicons/dist/codicon.css";
import "./page.css";
import { render } from "preact";
import { App } from "./app";

const root = document.getElementById("root");
if (root) render(<App kind={root.dataset.kind} />, root);
