import { constants } from "node:os";
import { join } from "node:path";
import type { Browser, BrowserContext } from "playwright-core";
import { REPOSITORY } from "../../scripts/commands.mjs";
import { createProfile, QUIET_SETTINGS } from "../../scripts/editor-profile.mjs";
import { launchCodeServer } from "../../scripts/launch-code-server.mjs";
import { scratchFolder } from "../support/scratch";
import { launchBrowser } from "./browser";
import { EditorWindow } from "./editor-window";
import { type Environment, emptyEnvironment } from "./environment";
import { controlFocus } from "./window-focus";

const WITHOUT_INTEGRATION = { plain: { path: "/bin/sh" } };

export const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  "workbench.reduceMotion": "on",
  // A webview takes the focus when it has loaded, which would close the palette under a test's hands.
  "workbench.quickOpen.closeOnFocusLost": false,
  "window.confirmBeforeClose": "never",
  // Only the DOM renderer leaves the terminal's text where a test can read it.
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.localEchoEnabled": "off",
  "terminal.integrated.initialHint": false,
  "terminal.integrated.stickyScroll.enabled": false,
  "terminal.integrated.defaultProfile.linux": "bash",
  "terminal.integrated.defaultProfile.osx": "bash",
  // Not a login shell, which would put the machine's own programs first on PATH.
  "terminal.integrated.profiles.osx": { bash: { path: "/bin/bash", args: [] }, ...WITHOUT_INTEGRATION },
  "terminal.integrated.profiles.linux": WITHOUT_INTEGRATION,
  // An extension that activates late would restart a new terminal, and lose what a test is typing.
  "terminal.integrated.environmentChangesRelaunch": false,
};

export interface EditorOptions {
  /** The packages to install: `overseer.vsix` unless given, and none if null. */
  vsix?: string | string[] | null;
  settings?: Record<string, unknown>;
  /** HOME: a new scratch folder unless given. */
  home?: string;
  /** Folders to put first on PATH. */
  path?: string[];
  env?: Environment;
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

// A signal's default action skips the `exit` handlers that end the editor and the browser.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** A real VS Code (code-server and a headless browser) with no window yet. A start is slow: share one in a suite. */
export async function startEditor(options: EditorOptions = {}) {
  const { vsix = join(REPOSITORY, "overseer.vsix"), home = scratchFolder("home") } = options;
  const profile = createProfile(scratchFolder("profile"), { ...TEST_SETTINGS, ...options.settings });
  const server = await launchCodeServer({
    profile,
    vsix,
    env: { ...emptyEnvironment(home, options.path), EXTENSIONS_GALLERY: "{}", ...options.env },
    args: ["--disable-workspace-trust", "--ignore-last-opened"],
  });

  let browser: Browser | undefined;
  let context: BrowserContext;
  const stop = () => Promise.resolve(browser?.close()).finally(server.stop);
  try {
    browser = await launchBrowser();
    // One context for all windows: like desktop windows, they share `globalState` and `secrets`.
    context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await controlFocus(context);
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    url: server.url as string,
    pid: server.pid as number,
    home,
    context,
    /** Overseer's home, unless `OVERSEER_HOME` is set. */
    globalStorage: join(profile.userData, "User", "globalStorage", "overseer.overseer"),
    /** Holds each extension host's log, and each log channel. */
    logsFolder: join(profile.userData, "logs"),
    /** Opens a window on `folder`. It takes the focus from the others. */
    openWindow: (folder: string) => EditorWindow.open(context, `${server.url}/?${new URLSearchParams({ folder })}`),
    /** Ends the browser, the editor, and everything that was started in it. */
    stop,
  };
}
