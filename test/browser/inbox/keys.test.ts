import assert from "node:assert/strict";
import { cardRow } from "../../rig/inbox-page";
import { eventually } from "../../support/eventually";
import { startInbox } from "./support";

describe("the inbox's keys", () => {
  it("move, pick an option, tick several, type an answer and answer several questions", async () => {
    const { page, host, ask, press, isOpen, answerArrives, answerBox } = await startInbox();
    const store = await ask("Which store?", { options: ["Redis", "SQLite"] });
    const checks = await ask("Which checks?", { options: ["Lint", "Types", "Tests"] });
    const port = await ask("Which port?", { recommendation: "8080" });
    const parts = ["Tabs?", "Quotes?"].map((question) => ({ question, options: ["Yes", "No"], single: true }));
    const style = await ask(undefined, { questions: parts });
    await cardRow(page, "Tabs?").waitFor();

    await press("j", "j", "k");
    await isOpen("Which checks?");
    await press("m");
    await page.getByRole("checkbox", { name: "Lint" }).waitFor();
    await press("1", "3", "Enter", "Enter");
    await answerArrives(checks, "Lint, Tests");

    await isOpen("Which port?");
    await press("y");
    await page.keyboard.type(", see 1");
    assert.equal(await answerBox("Which port?").inputValue(), "8080, see 1");
    await press("Enter");
    await answerArrives(port, "8080, see 1");

    await isOpen("Tabs? (and 1 more)");
    await press("2", "1", "Enter");
    await isOpen("Which store?");
    const [{ answer }] = (await host.call("inbox.get", { cards: [style] })).items;
    assert.deepEqual(
      answer.parts.flatMap(({ choices }) => choices),
      [2, 1],
    );
    await press("2");
    await answerArrives(store, "SQLite");
  });

  it("never approve what the person has not opened and had time to see", async () => {
    const { page, host, ask, askToUse, press, isOpen, answerBox, answerArrives, statusOf, button } = await startInbox();
    const first = await ask("Which store?", { options: ["Redis", "SQLite"] });
    await isOpen("Which store?");
    // It goes to the top of the list, and the digit still goes to the open card.
    const reset = await askToUse("Bash", { command: "make reset" });
    await cardRow(page, "make reset").waitFor();
    // The second digit follows at once on the card that comes next, however slow this machine is.
    await page.evaluate(() =>
      new MutationObserver((_, observer) => {
        if (!document.querySelector('article[aria-label$="make reset"]')) return;
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
      }).observe(document.body, { childList: true, subtree: true }),
    );
    await press("1");
    await answerArrives(first, "Redis");
    await page.getByText("This card has only just opened.").waitFor();

    // The open card goes in mid-sentence.
    const second = await ask("Which name?");
    await cardRow(page, "Which name?").click();
    await answerBox("Which name?").pressSequentially("take ");
    await host.call("inbox.dismiss", { card: second });
    await page.getByText("This card was dismissed meanwhile").waitFor();
    await page.keyboard.type("1 k 1");
    assert.equal(await answerBox("Which name?").inputValue(), "take 1 k 1");
    await button("Discard").click();

    // The permission took its place by itself.
    await isOpen("Allow Bash: make reset");
    await press("Escape");
    await press("x", "1");
    await page.getByRole("status").getByText("Cards are answered one at a time").waitFor();
    await press("Escape");
    assert.equal(await statusOf(reset), "open");

    const push = await askToUse("Bash", { command: "git push" });
    await host.call("inbox.dismiss", { card: reset });
    await isOpen("Allow Bash: git push");
    await press("1");
    await page.getByText("This card has only just opened.").waitFor();
    await isOpen("Allow Bash: git push");
    assert.equal(await statusOf(push), "open");
    await press("1");
    await eventually(async () => assert.equal(await statusOf(push), "answered"));
  });

  it("act on the card that the editor sent the person to, however slow the host is", async () => {
    const { page, ask, askToUse, press, isOpen, reveal, interceptCalls, answerArrives, statusOf } = await startInbox();
    const permission = await askToUse("Bash", { command: "make" });
    const question = await ask("Which store?", { options: ["Redis", "SQLite"] });
    await cardRow(page, "Which store?").waitFor();
    await cardRow(page, "Allow Bash").click();
    await isOpen("Allow Bash: make");
    interceptCalls((name, _input, proceed) => (name === "inbox.outline" ? new Promise(() => {}) : proceed()));
    reveal({ card: question });
    await isOpen("Which store?");
    await press("1");
    await answerArrives(question, "Redis");
    assert.equal(await statusOf(permission), "open");
  });

  it("keep a half-typed answer and its card through other cards, a reload and a closed tab", async () => {
    const { page, ask, askToUse, press, answerBox, reload, reopen, isOpen, button } = await startInbox();
    await ask("Which licence?");
    await answerBox("Which licence?").pressSequentially("MIT, bec");
    await askToUse("Bash", { command: "make" });
    await cardRow(page, "Allow Bash").waitFor();
    await page.keyboard.type("ause");
    await press("Escape", "k");
    await isOpen("Allow Bash: make");
    await press("j");
    await isOpen("Which licence?");
    await reload();
    await isOpen("Which licence?");
    assert.equal(await answerBox("Which licence?").inputValue(), "MIT, because");

    await reopen();
    await button(/^Which licence.*draft$/).click();
    assert.equal(await answerBox("Which licence?").inputValue(), "MIT, because");
    await button("Send").click();
    await isOpen("Allow Bash: make");
    await reopen();
    await isOpen("Allow Bash: make");
    assert.equal(await page.getByText("MIT, because").count(), 0);
  });

  it("do nothing with a sentence meant for another window, or with an Enter that is held down", async () => {
    const { page, ask, answerBox, isOpen, press, interceptCalls, answerArrives } = await startInbox();
    const id = await ask("Which licence?");
    await isOpen("Which licence?");
    const acts = [];
    interceptCalls((name, _input, proceed) => {
      if (/answer|dismiss|snooze/.test(name)) acts.push(name);
      return proceed();
    });
    // In one go, so that a slow machine puts no pause in it.
    await page.evaluate(() => {
      for (const key of "please delete these") document.body.dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
    await page.getByText("You are not typing in a box").waitFor();
    await answerBox("Which licence?").fill("MIT");
    await press("Escape");
    await page.locator(".inbox-row > button:focus").waitFor();
    await page.keyboard.down("Enter");
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await page.keyboard.type(" or BSD\n");
    await answerArrives(id, "MIT or BSD");
    assert.deepEqual(acts, ["inbox.answer"]);
  });
});
