// `npm run pictures` makes the README's screenshots in the real editor, and the icon from its drawing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../scripts/commands.mjs";
import { HOUR_MS } from "../../src/overseer/base/clock";
import { type Editor, startEditor } from "../rig/editor";
import { playBusyFleet } from "../support/busy-fleet";
import { CLI_PATH } from "../support/daemon";
import { eventually } from "../support/eventually";
import { FakeClock } from "../support/fake-clock";
import { startTestHost } from "../support/test-host";

const SIZE = { width: 1280, height: 800 };
const PANELS = [
  { name: "Inbox", theme: "dark", shows: "DATABASE=billing_dev" },
  { name: "Board", theme: "light", shows: "checkout-redesign" },
  { name: "Hub", theme: "dark", shows: "Five sessions are running." },
] as const;

async function drawIcon({ context }: Editor) {
  const page = await context.newPage();
  await page.setContent(readFileSync(join(REPOSITORY, "media", "icon.svg"), "utf8"));
  await page.locator("svg").screenshot({ path: join(REPOSITORY, "media", "icon.png"), omitBackground: true });
  await page.close();
}

async function make() {
  // The morning is played in the past, so that the pictures have a history.
  const clock = new FakeClock(Date.now() - HOUR_MS / 2);
  const host = await startTestHost({ clock, cliPath: CLI_PATH, env: { PATH: process.env.PATH } });
  const fleet = await playBusyFleet(host.home, { now: () => clock.now(), pass: host.advance });
  await host.advance(Date.now() - clock.now());
  const editor = await startEditor({ env: { OVERSEER_HOME: host.home } });
  try {
    await drawIcon(editor);
    const window = await editor.openWindow(fleet.projects.shop.root);
    await window.page.setViewportSize(SIZE);
    await window.statusBarItem("inbox").filter({ hasText: /\d/ }).waitFor({ timeout: 90_000 });
    await window.runCommand("Notifications: Toggle Do Not Disturb Mode");
    await window.openContainer("Overseer");
    for (const { name, theme, shows } of PANELS) {
      await window.setTheme(theme);
      await window.runCommand(`Overseer: Open ${name}`);
      await eventually(() => window.webview().getByText(shows).first().waitFor({ timeout: 2_000 }), 60_000);
      await window.runCommand("Notifications: Clear All Notifications");
      await window.page.mouse.move(0, 0);
      await window.page.screenshot({ path: join(REPOSITORY, "media", "screenshots", `${name.toLowerCase()}.png`) });
    }
  } finally {
    await editor.stop();
    await host.stop();
    await fleet.stop();
  }
}

void make().then(() => process.exit(0));
