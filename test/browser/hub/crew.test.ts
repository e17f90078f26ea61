import assert from "node:assert/strict";
import { domain, finish, PLAN, startScene } from "../../process/crews/support";
import { assertAccessible } from "../../rig/accessibility";
import { openPanel } from "../../rig/panel-page";

describe("a crew's dashboard", () => {
  it("shows tasks, contracts, each audit round and review, and the memory", async () => {
    const scene = await startScene();
    // The first try leaves the file empty.
    const tries = ["", "teal\n"];
    scene.build = (turn) => finish(turn, { "a.txt": tries.shift() });
    await scene.start();
    const panel = await openPanel(scene.host, "hub", { focus: { agent: "paint" } });
    const { page } = panel;
    const section = (name: string) => page.getByRole("region", { name, exact: true });
    await page.getByText("No plan yet", { exact: true }).waitFor();

    await scene.use("crew_task", { title: "Tell the <b>designer</b>", due: "2h" });
    await scene.use("crew_log", { kind: "decision", text: "Colours are in lower case." });
    await scene.approve({ ...PLAN, domains: [domain("a")], why: "It is small." });
    await scene.reaches("ready");
    await page.getByRole("heading", { name: "Verified, and ready to merge" }).waitFor();
    const part = page.getByRole("article", { name: "a", exact: true });
    assert.deepEqual((await part.getByRole("definition").allTextContents()).slice(0, 4), [
      ...["Write a.txt.", "a.txt"],
      ...["test -s a.txt", "a.txt names a colour"],
    ]);
    const checks = await part.getByRole("listitem").allTextContents();
    assert.match(
      checks.join("\n"),
      /^Audit rejected it\..*\nAudit passed\..*test -s a.txt.*\nReview\. It names one\..*$/,
    );
    await section("Tasks").getByText("Tell the <b>designer</b>").waitFor();
    await section("Memory").getByText("Colours are in lower case.").waitFor();
    await section("Review rounds").getByText("Next lens").waitFor();
    await panel.screenshot("hub-crew");
    await assertAccessible(panel);

    await page.getByRole("tab", { name: "Workers" }).click();
    await panel.button("Show transcript").click();
    await panel
      .button(/^1 tool call done/)
      .first()
      .waitFor();
    await panel.screenshot("hub-workers");
    await assertAccessible(panel);
  });
});
