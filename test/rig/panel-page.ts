import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { REPOSITORY } from "../../scripts/commands.mjs";
import type { LinkStatus } from "../../src/extension/link-status";
import type { PanelCommand, PanelFocus, PanelKind } from "../../src/extension/panels/messages";
import { pageHtml } from "../../src/extension/panels/page";
import { Panel } from "../../src/extension/panels/panel";
import { joinHost } from "../../src/overseer/api/host-events";
import type { TestHost } from "../support/test-host";
import { launchBrowser } from "./browser";
import { editorThemes, type ThemeName } from "./editor-themes";

const ORIGIN = "http://127.0.0.1";
const BUILT = { folder: join(REPOSITORY, "dist", "webview"), source: ORIGIN, address: (file) => `${ORIGIN}/${file}` };

let browser: Promise<Browser> | undefined;
const closers: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const close of closers.splice(0)) await close();
});
after(async () => (await browser)?.close());

interface Options {
  theme?: ThemeName;
  width?: number;
  height?: number;
  focus?: PanelFocus;
  /** Opens it as a new tab does, ready for `sendOpening`. Its bundle is served once this resolves. */
  withOpening?: Promise<void>;
}

/**
 * A built panel in a bare browser, behind the extension's own `Panel`, in a real theme, and on the host's clock. What it
 * asks of the editor is only recorded. The test fails if the page throws or breaks its content security policy.
 */
export async function openPanel(host: TestHost, kind: PanelKind, options: Options = {}) {
  const { theme = "dark", width = 1100, height = 800 } = options;
  browser ??= launchBrowser();
  const context = await (await browser).newContext({ viewport: { width, height }, reducedMotion: "reduce" });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (/Content Security Policy.*(nonce-|'none')/s.test(message.text())) faults.push(message.text());
  });

  const events = new EventEmitter();
  const on = (name: string) => (listener) => {
    events.on(name, listener);
    return { dispose: () => events.off(name, listener) };
  };
  const link = {
    call: host.person.call.bind(host.person),
    status: { state: "connected" } as LinkStatus,
    onStatus: on("status"),
    onChange: on("change"),
  };
  const leaving = new AbortController();
  const onEvent = (event) => event.type === "changed" && events.emit("change", new Set(event.topics));
  await joinHost(host.home, randomUUID(), onEvent, leaving.signal);

  const asked = { commands: [] as PanelCommand[], opened: [] as [PanelKind, PanelFocus][] };
  const filesToPick: string[] = [];
  const post = (message) =>
    page
      .evaluate(({ data, now }) => window.deliver(data, now), { data: message, now: host.clock.now() })
      .catch(() => {});
  const webview = { onDidReceiveMessage: on("message"), postMessage: (sent) => post(JSON.parse(JSON.stringify(sent))) };
  const view = { webview, visible: true, reveal() {}, onDidChangeViewState: on("view"), onDidDispose: on("dispose") };
  let drafts: object | undefined;
  const panel = new Panel(view as never, {
    host: link,
    onInteraction() {},
    open: (...opened) => asked.opened.push(opened),
    runCommand: async (command) => asked.commands.push(command),
    pickFiles: async () => filesToPick.splice(0),
    drafts: {
      read: () => drafts,
      async write(written) {
        drafts = written;
      },
    },
  });
  closers.push(async () => {
    panel.dispose();
    leaving.abort();
    await context.close();
    assert.deepEqual(faults, []);
  });

  await page.exposeFunction("toExtension", (message) => void events.emit("message", message));
  await page.addInitScript(standInForEditor, host.clock.now());
  await page.route(`${ORIGIN}/**`, async (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.startsWith("/webview.")) await options.withOpening;
    return pathname === "/"
      ? route.fulfill({ contentType: "text/html", body: pageHtml(kind, BUILT, "withOpening" in options) })
      : route.fulfill({ path: join(BUILT.folder, pathname) });
  });
  panel.reveal(options.focus);
  await page.goto(ORIGIN);
  await applyTheme(page, theme);

  return {
    page,
    ...asked,
    /** What the next "Attach" dialog returns. */
    filesToPick,
    button: (name: string | RegExp, within: Pick<Page, "getByRole"> = page) =>
      within.getByRole("button", { name, exact: true }),
    reveal: (focus: PanelFocus) => panel.reveal(focus),
    sendOpening: () => panel.sendOpening(kind),
    setTheme: (name: ThemeName) => applyTheme(page, name),
    setStatus(status: LinkStatus) {
      link.status = status;
      events.emit("status", status);
    },
    /** Replaces how calls reach the host, to hold or fail them. */
    interceptCalls(intercept: (name: string, input: unknown, proceed: () => Promise<unknown>) => Promise<unknown>) {
      link.call = (name, input) => intercept(name, input, () => host.person.call(name, input));
    },
    async reload() {
      await page.reload();
      await applyTheme(page, theme);
    },
    /** Closes the tab and opens another, so that the page's own state is gone. */
    async reopen() {
      await page.evaluate(() => sessionStorage.clear());
      await page.reload();
      await applyTheme(page, theme);
    },
    screenshot: (name: string) => page.screenshot({ path: join(REPOSITORY, "out", "screenshots", `${name}.png`) }),
  };
}

export type PanelPage = Awaited<ReturnType<typeof openPanel>>;

function standInForEditor(startedAt: number) {
  let hostNow = startedAt;
  Date.now = () => hostNow;
  window.deliver = (data, now) => {
    hostNow = now;
    window.postMessage(data, window.origin);
  };
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => window.toExtension(JSON.parse(JSON.stringify(message))),
    getState: () => JSON.parse(sessionStorage.getItem("state")) ?? undefined,
    setState: (state) => sessionStorage.setItem("state", JSON.stringify(state)),
  });
}

async function applyTheme(page: Page, name: ThemeName) {
  await page.evaluate(
    ({ variables, kind, css }) => {
      window.themeSheet ??= new CSSStyleSheet();
      const sheet = window.themeSheet;
      // In the editor a webview is transparent, over the editor's background.
      sheet.replaceSync(`${css}\nhtml { background: var(--vscode-editor-background); }`);
      document.adoptedStyleSheets = [sheet, ...document.adoptedStyleSheets.filter((each) => each !== sheet)];
      document.documentElement.style.cssText = variables;
      document.body.dataset.vscodeThemeKind = kind;
      document.body.className = kind.endsWith("contrast-light") ? `${kind} vscode-high-contrast` : kind;
    },
    (await editorThemes())[name],
  );
}
