import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { assertAccessible } from "../../rig/accessibility";
import { eventually } from "../../support/eventually";
import { gitRepository } from "../../support/git-repository";
import { startScene } from "../scene";

/** Pastes or drops one file, given by its text or by its address. */
function give(box, type: "paste" | "drop", file: { name?: string; text?: string; size?: number; address?: string }) {
  return box.evaluate(
    (element, { type, name, text, size, address }) => {
      const transfer = new DataTransfer();
      if (address) transfer.setData("text/uri-list", address);
      else transfer.items.add(new File([text ?? new Uint8Array(size)], name));
      const init = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
      element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
    },
    { type, ...file },
  );
}

describe("writing to an agent", () => {
  it("sends a completed skill with files that were picked, pasted and dropped", async () => {
    const { host, page, button, folder, filesToPick, reveal, screenshot } = await startScene("hub");
    const box = page.getByRole("textbox", { name: "Message" });
    await give(box, "paste", { name: "shot.png", text: "pixels" });
    await page.getByRole("alert").getByText("An overseer reads no files.").waitFor();

    const agent = await host.startAgent("Deps");
    reveal({ agent: "Deps" });
    for (const name of ["picked.txt", "café 1.txt"]) writeFileSync(join(folder, name), `Of ${name}`);
    filesToPick.push(join(folder, "picked.txt"));
    await button("Attach").click();
    await button("Remove picked.txt").waitFor();
    await give(box, "paste", { name: "huge.bin", size: 20 * 2 ** 20 + 1 });
    await page.getByRole("alert").getByText("huge.bin is over 20 MB. Use Attach").waitFor();
    for (const [type, name, file] of [
      ["paste", "shot.png", { name: "shot.png", text: "Of shot.png" }],
      ["drop", "wrong.txt", { name: "wrong.txt", text: "" }],
      ["drop", "café 1.txt", { address: pathToFileURL(join(folder, "café 1.txt")).href }],
    ] as const) {
      await give(box, type, file);
      await button(`Remove ${name}`).waitFor();
    }
    await button("Remove wrong.txt").click();
    await box.fill("/sup");
    await page.getByRole("option", { name: /^\/supervise/ }).waitFor();
    await screenshot("hub-attachments");
    await box.press("Tab");
    await box.press("Enter");

    await eventually(() => assert.match(agent.turns.at(-1).text, /# Supervising[\s\S]*They attached/));
    const received = agent.turns.at(-1).text.split("They attached:\n")[1].split("\n");
    assert.deepEqual(
      received.map((path) => [basename(path), readFileSync(path, "utf8")]),
      ["picked.txt", "shot.png", "café 1.txt"].map((name) => [name, `Of ${name}`]),
    );
    await page.getByRole("list", { name: "Attachments" }).waitFor({ state: "detached" });
  });

  it("pins a question and a proposal until each is answered, and folds the tool calls", async () => {
    const { host, page, panel, button, card, ask, reveal, screenshot } = await startScene("hub");
    const { root } = gitRepository({ "a.txt": "none\n" });
    const overseer = await host.scriptOverseer(async (turn) => {
      if (!turn.text.endsWith("Plan it")) return turn.say("Noted.");
      await turn.tool("ask", { question: "Which colour?", options: ["Teal", "Red"] });
      await turn.tool("propose_crew", { goal: "Paint the shop" });
      await turn.say("I asked **two** things ");
      return turn.cancelled.then(() => ({ stopReason: "cancelled" }));
    });
    await host.call("settings.set", { key: "backend", value: "scripted" });
    await host.call("agents.create", { name: "shop", project: root, start: true });
    await host.call("agents.send", { agent: "shop", text: "Plan it" });
    await ask("Is this another session's?");
    reveal({ agent: "shop" });
    const pinned = page.getByRole("region", { name: "Waiting for you" });
    const proposal = pinned.getByRole("article").filter({ hasText: "Paint the shop" });
    await proposal.waitFor();
    assert.equal(await pinned.getByRole("article").count(), 2);
    await button(/^2 tool calls/).click();
    assert.deepEqual(await page.locator(".tool-calls > li").allTextContents(), ["ask", "propose_crew"]);
    await screenshot("hub-pinned");
    await assertAccessible(panel);

    await button("Stop").click();
    await button(/Teal/, card("Which colour?")).click();
    await eventually(() => assert.match(overseer.turns[1].text, /Teal/));
    await page.getByRole("log").getByText("You answered: Teal").waitFor();
    await button(/Approve/, proposal).click();
    await pinned.waitFor({ state: "detached" });
    await page.getByRole("navigation", { name: "Agents" }).getByText(/paint/i).waitFor();

    await button("Everything it does").click();
    await button(/^2 tool calls/).waitFor();
    await button(/^Prompt sent Plan it/).click();
    const sent = overseer.turns.find(({ text }) => text.endsWith("Plan it")).text;
    assert.equal(await page.getByRole("log").locator("pre").textContent(), sent);
  });

  it("undoes the dismissal of a pinned question, and shows the words left on one that is settled elsewhere", async () => {
    const { host, page, button, answerBox } = await startScene("hub");
    await host.startOverseer((turn) =>
      turn.text.endsWith("Ask me") ? turn.tool("ask", { question: "Which colour?" }) : turn.say("Noted."),
    );
    await host.call("agents.send", { agent: "global", text: "Ask me" });
    await answerBox("Which colour?").fill("Teal, or else");
    await button("Dismiss").click();
    await answerBox("Which colour?").waitFor({ state: "detached" });
    await button("Undo").click();
    assert.equal(await answerBox("Which colour?").inputValue(), "Teal, or else");

    const [{ id }] = await host.inbox();
    await host.call("inbox.answer", { card: id, words: "Red" });
    const notice = page.getByRole("status").filter({ hasText: "Teal, or else" });
    await button("Discard", notice).click();
    await notice.waitFor({ state: "detached" });
  });
});
