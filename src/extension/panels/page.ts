import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { PanelKind } from "./messages";

export const TITLES: Record<PanelKind, string> = {
  inbox: "Overseer Inbox",
  board: "Overseer Board",
  hub: "Overseer Hub",
};

/** Where the built files are: their folder, each one's address in a page, and the source that a policy calls those. */
export interface Built {
  folder: string;
  source: string;
  address(file: string): string;
}

/** The editor is slow to serve a file, so a first screen comes inside the page, and loads the bundle once it shows. */
function withFirstScreen(kind: PanelKind, nonce: string, { folder, address }: Built) {
  const text = (extension: string) => readFileSync(join(folder, `first-${kind}.${extension}`), "utf8");
  const next = `data-styles="${address("webview.css")}" data-script="${address("webview.js")}"`;
  return {
    styles: `<style id="first-styles" nonce="${nonce}">${text("css")}</style>`,
    script: `<script nonce="${nonce}" ${next}>${text("js")}</script>`,
  };
}

function withBundle(nonce: string, { address }: Built) {
  return {
    styles: `<link rel="stylesheet" nonce="${nonce}" href="${address("webview.css")}">`,
    script: `<script nonce="${nonce}" src="${address("webview.js")}"></script>`,
  };
}

/** The page that loads the bundle, which is all that it may load. With `hasOpening`, it will be sent one. */
export function pageHtml(kind: PanelKind, built: Built, hasOpening: boolean): string {
  const nonce = randomBytes(16).toString("hex");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${built.source}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const { styles, script } =
    hasOpening && kind !== "hub" ? withFirstScreen(kind, nonce, built) : withBundle(nonce, built);

  // The UI toolkit probes the browser with a style element, and looks in `csp-nonce` for its nonce.
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${TITLES[kind]}</title>
${styles}
</head>
<body>
<div id="root" data-kind="${kind}"></div>
${script}
</body>
</html>`;
}
