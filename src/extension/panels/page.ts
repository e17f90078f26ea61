import { randomBytes } from "node:crypto";
import type { PanelKind } from "./messages";

export const TITLES: Record<PanelKind, string> = {
  inbox: "Overseer Inbox",
  board: "Overseer Board",
  hub: "Overseer Hub",
};

/** The page that loads the bundle, which is all that it may load. */
export function pageHtml(kind: PanelKind, fontSource: string, address: (file: string) => string): string {
  const nonce = randomBytes(16).toString("hex");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${fontSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");

  // The UI toolkit probes the browser with a style element, and looks in `csp-nonce` for its nonce.
  return `<!DOCTYPE html>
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
