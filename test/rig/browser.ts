import { chromium } from "playwright-core";
import { provisionBrowser } from "../../scripts/provision/browser.mjs";

const BROWSER_ARGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** A headless browser that can reach only loopback. */
export async function launchBrowser() {
  return chromium.launch({ executablePath: await provisionBrowser(), args: BROWSER_ARGS });
}
