import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { literal } from "../../../src/extension/inert";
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

  it("takes back one message of a turn, and gives the turn's others again", async () => {
    const host = await startTestHost();
    const overseer = await host.startOverseer((turn) => turn.cancelled.then(() => ({ stopReason: "cancelled" })));
    const turn = (index: number) => eventually(() => overseer.turns[index] ?? assert.fail());
    await host.call("agents.send", { agent: "global", text: "First" });
    await turn(0);
    for (const text of ["Kept", "Regretted"]) await host.call("agents.send", { agent: "global", text });
    await host.call("agents.takeBack", { agent: "global", text: "First" });
    assert.match((await turn(1)).text, /Kept[\s\S]*Regretted/);
    await host.call("agents.takeBack", { agent: "global", text: "Regretted" });
    assert.deepEqual((await turn(2)).text.match(/(?<=The person says:\n).*/g), ["Kept"]);
  });

  it("shows an agent's Markdown as text", () => {
    const text = "# a\n[b](command:c) ![d](e) <img src=f> \\[g](h) `i`\n\n    - j\n[k]: l\n===";
    const html = new MarkdownIt({ html: true }).render(literal(text));
    assert.deepEqual([...new Set(html.match(/(?<=<)\w+/g))], ["p", "br"]);
    assert.match(html, /\[b\]\(command:c\) !\[d\]\(e\) &lt;img src=f&gt; \\\[g\]\(h\) `i`/);
  });
});
