import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import type { PanelKind } from "./messages";

export const TITLES: Record<PanelKind, string> = {
  inbox: "Overseer Inbox",
  board: "Overseer Board",
  hub: "Overseer Hub",
};

/** Loads the bundle, which is all that the page may load. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, kind: PanelKind): void {
  const root = vscode.Uri.joinPath(extensionUri, "dist", "webview");
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, file));
  const nonce = randomBytes(16).toString("hex");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");

  webview.options = { enableScripts: true, enableForms: false, enableCommandUris: false, localResourceRoots: [root] };
  // The UI toolkit probes the browser with a style element, and looks in `csp-nonce` for its nonce.
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${TITLES[kind]}</title>
<link rel="stylesheet" nonce="${nonce}" href="${address("webview.css")}">
</head>
<body>
<div id="root" data-kind="${kind}"></div>
<script nonce="${nonce}" src="${address("webview.js")}"></script>
</body>
</html>`;
}
