import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { literal } from "../../../src/extension/chat/literal";
import { eventually } from "../../support/eventually";
import { startTestHost } from "../../support/test-host";

describe("the editor's chat", () => {
  it("takes back a message that waits, and leaves the turn of another alone", async () => {
    const host = await startTestHost();
    let finishTurn: (value?: unknown) => void;
    const finished = new Promise((resolve) => {
      finishTurn = resolve;
    });
    const overseer = await host.startOverseer(() => finished);
    const [first, second] = ["First", "Second"].map((text) => ({ agent: "global", text }));
    const owed = () =>
      Promise.all([first, second].map(async (each) => (await host.call("agents.owesReply", each)).isOwed));
    await host.call("agents.send", first);
    await eventually(() => assert.equal(overseer.turns.length, 1));
    await host.call("agents.send", second);
    assert.deepEqual(await owed(), [true, true]);
    await host.call("agents.takeBack", second);
    assert.deepEqual(await owed(), [true, false]);
    assert.equal((await host.call("agents.list", {})).items[0].state, "working");
    finishTurn();
    await host.overseerIs("idle");
    assert.deepEqual([await owed(), overseer.turns.length], [[false, false], 1]);
  });

  it("shows an agent's Markdown as text", () => {
    const text = "# a\n[b](command:c) ![d](e) <img src=f> \\[g](h) `i`\n\n    - j\n[k]: l\n===";
    const html = new MarkdownIt({ html: true }).render(literal(text));
    assert.deepEqual([...new Set(html.match(/(?<=<)\w+/g))], ["p", "br"]);
    assert.match(html, /\[b\]\(command:c\) !\[d\]\(e\) &lt;img src=f&gt; \\\[g\]\(h\) `i`/);
  });
});
