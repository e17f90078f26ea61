import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { assertAccessible } from "../../rig/accessibility";
import { openPanel } from "../../rig/panel-page";
import { CLI_PATH } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { gitRepository } from "../../support/git-repository";
import { cardIn } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";
import { withStore } from "../../support/with-store";

const MARKUP = '<img src="https://example.com/a.png" onerror="document.title=1"> [run](command:overseer.resume)';

const words = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");

describe("the board's overview and timeline", () => {
  it("follows a session from work to waiting, with its facts, its lane and its ledger", async () => {
    const host = await startTestHost({ cliPath: CLI_PATH, env: { PATH: process.env.PATH } });
    const { root, git } = gitRepository({ "a.txt": "a" });
    git("switch", "--create", "coupons");
    await host.startOverseer((turn) => {
      const [card, reason] = [cardIn(turn), "I looked."];
      return turn.text.includes("Tabs")
        ? turn.tool("reply", { card, answer: "Spaces.", reason })
        : turn.tool("escalate", { card, reason });
    });
    const report = (event) =>
      host.agent.call("terminals.report", {
        cli: "claude",
        pid: process.pid,
        listener: process.pid,
        folder: root,
        at: host.clock.now(),
        event,
      });
    const panel = await openPanel(host, "board");
    const { page, button } = panel;
    await page.getByText("No sessions yet").waitFor();

    await report({ type: "prompted", text: "Add a coupon field", byPerson: true });
    const row = button(/^claude/);
    await button("Working 1").waitFor();
    assert.match(
      await words(row),
      /^claude working Add a coupon field just now Terminal repository\S* Branch coupons Watched by global cost unknown$/,
    );
    await row.focus();
    await host.jump(4 * MINUTE_MS);
    await report({ type: "turn-ended", message: "Tabs or spaces?" });
    await page.getByText("1 interruption saved today").waitFor();
    await report({ type: "prompted", text: "Carry on", byPerson: true });
    await report({ type: "turn-ended", message: "Which colour should it be?" });
    await button("Waiting 1").waitFor();
    await row.getByText("Which colour should it be?").waitFor();
    await page.getByText("passed a question to you").waitFor();
    await host.jump(9 * MINUTE_MS);

    // It changed groups, and still has the keyboard.
    await page.keyboard.press("Enter");
    await eventually(async () => assert.equal((await host.call("sessions.list", {})).items[0].unread, false));
    await button("Mark…").click();
    await eventually(() => assert.equal(panel.commands[0]?.name, "overseer.markSession"));
    await page.getByText("How it is counted").click();
    await assertAccessible(panel);

    await button("Timeline").click();
    await button(/^claude .* worked 4m, waited 9m$/).waitFor();
    await assertAccessible(panel);
    await button(/^claude/).click();
    await button("Show its ledger").click();
    await button(/^Only claude/).waitFor();
    await page.getByText("Answer: Spaces.").waitFor();
    assert.equal(await page.getByText("switched global on").count(), 0);
  });

  it("shows agents' text as text, and says when it is loading, has failed or has lost the host", async () => {
    const host = await startTestHost();
    await withStore(host, (store) => {
      const said = { name: MARKUP, subject: MARKUP, status: MARKUP, lastMessage: MARKUP, project: MARKUP };
      new Sessions(store, host.clock).ensure({
        origin: "terminal",
        key: "a",
        state: "working",
        knownBy: "hook",
        ...said,
      });
      new Ledger(store, host.clock).record({ actor: MARKUP, action: "card.raised", summary: MARKUP, reason: MARKUP });
    });
    await host.jump(MINUTE_MS);
    const { page, button, interceptCalls, setStatus } = await openPanel(host, "board");
    await button(/^<img/).click();
    await page.getByText(`Why: ${MARKUP}`).waitFor();
    await button("Show its ledger").waitFor();
    assert.equal(await page.locator("img, a").count(), 0);

    let refuse: (error: Error) => void;
    interceptCalls(() => new Promise((_resolve, reject) => (refuse = reject)));
    await button("Timeline").click();
    await page.getByText("Loading…").waitFor();
    await eventually(() => refuse(new Error("The disk is full.")));
    await page.getByRole("alert").getByText("The disk is full.").waitFor();
    interceptCalls((_name, _input, proceed) => proceed());
    await button("Try again").click();
    await button(/^<img.* worked 1m$/).waitFor();
    assert.equal(await page.locator("img, a").count(), 0);

    setStatus({ state: "not-responding", message: "The host is not answering." });
    await page.getByRole("alert").getByText("The host is not answering.").waitFor();
    assert.equal(await button(/^<img/).count(), 1);
    await button("Ledger").click();
    await page.getByText("This will show when the host answers.").waitFor();
    setStatus({ state: "connected" });
    await page.getByText(`Why: ${MARKUP}`).waitFor();
  });

  it("finishes loading, which the editor waits for, before the icons' font has come", async () => {
    const { page } = await openPanel(await startTestHost(), "board");
    await page.route(/\.ttf/, () => {});
    await Promise.all([page.waitForRequest(/\.ttf/), page.reload({ waitUntil: "load" })]);
    await page.getByText("No sessions yet").waitFor();
  });
});
