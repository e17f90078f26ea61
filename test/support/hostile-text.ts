import assert from "node:assert/strict";

export const HOSTILE = [
  "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\">",
  "[run](command:workbench.action.closeAllEditors) [script](javascript:alert(1))",
  "![pixel](https://example.invalid/pixel.png) **bold**",
].join("\n");

/** `area` shows `HOSTILE` as Markdown, and nothing in it has taken effect. */
export async function staysText(area) {
  await area.getByText("<script>document.title = 'ran'</script>").waitFor();
  await area.getByText("[run](command:workbench.action.closeAllEditors)").waitFor();
  await area.locator("strong", { hasText: /^bold$/ }).waitFor();
  assert.equal(await area.locator('script, img, b, i, a:not([href^="https://"])').count(), 0);
}
