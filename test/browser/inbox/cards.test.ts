import assert from "node:assert/strict";
import { join } from "node:path";
import { assertAccessible } from "../../rig/accessibility";
import { openCard } from "../../rig/inbox-page";
import { openPanel } from "../../rig/panel-page";
import { startBusyHost } from "../../support/busy-fleet";
import { eventually } from "../../support/eventually";
import { startInbox } from "./support";

const HOSTILE = `<img src=x onerror="document.title='ran'"> [run](command:workbench.action.quit)`;

describe("the inbox's cards", () => {
  it("of a busy fleet come in order, each with who, where, how long, why and what decides it", async () => {
    const { host, projects } = await startBusyHost();
    const panel = await openPanel(host, "inbox");
    const { page, commands } = panel;
    const permission = page.getByRole("article", { name: "Allow Bash: make db-reset?" });
    await permission.getByRole("figure", { name: "Command" }).getByText("make db-reset DATABASE=billing_dev").waitFor();
    assert.match(
      await permission.innerText(),
      /claude\s+billing-api\s+main\s+waiting 7m\s+Why it came to you: Only you/,
    );
    const list = await page.getByRole("region", { name: "Cards", exact: true }).innerText();
    assert.match(
      list,
      /answer.*Allow Bash.*React 20.*Postgres.*Stopped.*spending limit.*audit.*build.*Reports.*green/is,
    );

    const question = await openCard(page, "Postgres or SQLite");
    await question.getByText("It is hard to undo, and no rule covers it.").waitFor();
    await question.getByText("Postgres, which billing already runs").waitFor();

    const verdict = await openCard(page, "The audit found");
    await verdict.getByText("This test is skipped.").waitFor();
    await page.keyboard.press("o");
    const argument = { path: join(projects.shop.root, "test", "cart.test.js"), line: 1 };
    await eventually(() => assert.deepEqual(commands, [{ name: "overseer.openFile", argument }]));

    await openCard(page, "spending limit");
    await page.keyboard.press("o");
    const { id: agent } = await host.call("agents.get", { agent: "CI watch" });
    await eventually(() => assert.deepEqual(panel.opened, [["hub", { agent, tab: "Settings/Budgets" }]]));

    const away = page.getByRole("region", { name: "While you were away" });
    assert.match(await away.innerText(), /1 answered\s+1 silenced\s+0 verified\s+1 rejected\s+\$\d\.\d\d spent/);
    await page.keyboard.press("w");
    await away.getByText("global: Use pnpm.").waitFor();
    await page.locator('[data-seen="true"]').waitFor();
    await panel.screenshot("inbox-busy");
    await assertAccessible(panel);
    await panel.button("Put the summary away").click();
    await away.waitFor({ state: "detached" });
  });

  it("show an edit as a diff, in which an agent's text stays text, and list the keys", async () => {
    const { page, panel, folder, askToUse, isOpen, press } = await startInbox();
    const path = join(folder, "<b>.js");
    await askToUse("Edit", { file_path: path, old_string: "same\nold", new_string: `same\n${HOSTILE}` });
    await isOpen(`Allow Edit: ${path}`);
    const diff = page.getByRole("figure", { name: "Changes to <b>.js" });
    assert.deepEqual(await diff.locator("[data-line]").allTextContents(), ["-old\n", `+${HOSTILE}\n`]);
    assert.equal(await page.locator("main :is(img, b, a)").count(), 0);
    await assertAccessible(panel);
    await askToUse("Bash", { command: `ls${"\n".repeat(99)}make reset` });
    await openCard(page, "Allow Bash");
    await page.getByRole("figure", { name: "Command" }).getByText("100 lines").waitFor();
    await press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).getByText("Pick an option").waitFor();
    await assertAccessible(panel);
  });

  it("say when they are loading, cannot be read, or have lost their host", async () => {
    const { page, panel, alert, card, button, press, reload } = await startInbox();
    await alert("Slow build");
    let fail: (error: Error) => void;
    const held = new Promise((_, reject) => (fail = reject));
    let answer = (_proceed: () => Promise<unknown>) => held;
    panel.interceptCalls((name, _input, proceed) => (name.startsWith("inbox.") ? answer(proceed) : proceed()));
    await reload();
    await page.getByText("Loading…").waitFor();
    fail(new Error("The store cannot be read."));
    await page.getByRole("alert").getByText("The store cannot be read.").waitFor();
    answer = (proceed) => proceed();
    await button("Try again").click();
    await card("Slow build").waitFor();

    answer = () => Promise.reject(new Error("No host answers."));
    panel.setStatus({ state: "not-responding", message: "The host is not responding." } as never);
    await page.getByText("The host is not responding.").waitFor();
    await press("e");
    await page.getByRole("alert").getByText("No host answers.").waitFor();
    await card("Slow build").waitFor();
  });
});
