import type { BrowserContext, Page } from "playwright-core";

const BLURRED_KEY = "overseer-test-blurred";

/**
 * Playwright makes every page believe that it has the focus. The editor takes `window.state.focused` from
 * `document.hasFocus()`, so that is what we answer. Session storage keeps the answer across a reload.
 */
export async function controlFocus(context: BrowserContext) {
  await context.addInitScript(`
    if (window === top) document.hasFocus = () => !sessionStorage.getItem("${BLURRED_KEY}");
  `);
}

export async function setFocused(page: Page, isFocused: boolean) {
  await page.evaluate(
    ({ key, isFocused }) => {
      sessionStorage.setItem(key, isFocused ? "" : "yes");
      window.dispatchEvent(new FocusEvent(isFocused ? "focus" : "blur"));
      // The editor drops a blur event that it did not expect, but always looks again after this one.
      document.dispatchEvent(new Event("visibilitychange"));
    },
    { key: BLURRED_KEY, isFocused },
  );
}
