import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { THEME_NAMES } from "./editor-themes";
import type { PanelPage } from "./panel-page";

const AXE = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");
const NARROWEST = 320;

/** What is on show has no serious axe-core finding in any theme, and fits 320 px without scrolling sideways. */
export async function assertAccessible(panel: PanelPage) {
  const { page } = panel;
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const findings: string[] = [];
  const check = async (label: string, options: object) =>
    findings.push(...(await page.evaluate(seriousFindings, options)).map((finding) => `${label}: ${finding}`));

  const wide = page.viewportSize();
  await page.setViewportSize({ ...wide, width: NARROWEST });
  await check("narrow", { rules: { "color-contrast": { enabled: false } } });
  findings.push(...(await page.evaluate(sidewaysScrollers)).map((element) => `narrow: ${element} scrolls sideways`));
  await page.setViewportSize(wide);
  // Only colours differ between themes.
  for (const theme of THEME_NAMES) {
    await panel.setTheme(theme);
    await check(theme, theme === "dark" ? {} : { runOnly: ["color-contrast", "link-in-text-block"] });
  }
  await panel.setTheme("dark");
  assert.deepEqual(findings, []);
}

async function seriousFindings(options: object) {
  const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false, ...options });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}. ${failureSummary}`));
}

/** Code and tables may scroll by themselves. */
function sidewaysScrollers() {
  return [...document.querySelectorAll("html, body, body *:not(pre, table, textarea, input, select)")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .filter((element) => element.matches("html") || /auto|scroll/.test(getComputedStyle(element).overflowX))
    .map((element) => `${element.localName}.${element.className}`);
}
