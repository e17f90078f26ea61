import "@vscode/codicons/dist/codicon.css";
import "./page.css";
import { render } from "preact";
import { App, type Told } from "./app";
import { listen, request } from "./link/bridge";

for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => void request({ type: "touched" }), true);

// An opening comes only from a host that answers.
const told: Told = { status: { state: "connected" }, focus: {}, opening: window.endFirstScreen?.() };

function draw(): void {
  const root = document.getElementById("root");
  if (root) render(<App kind={root.dataset.kind} {...told} />, root);
}

// The editor hides a page and holds its messages until it has loaded. An icon drawn sooner makes that wait for the font.
listen((message) => {
  if (message.type === "status") told.status = message.status;
  else if (message.type === "focus") told.focus = message.focus;
  else if (message.type === "opening") told.opening = message.opening;
  else return;
  draw();
});
void request({ type: "ready" });
if (told.opening) draw();
