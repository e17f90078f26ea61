import assert from "node:assert/strict";
import Module from "node:module";
import { startTestHost } from "../../support/test-host";
import { agentAt, idleProcess, terminalAgent } from "../terminals/terminal-agent";

/** An editor in which the person presses Enter on the first row of each pick. */
const vscode = {
  QuickPickItemKind: { Separator: -1 },
  ThemeIcon: class {},
  window: { showQuickPick: async ([first]) => first },
};

function loadCommand(name: string) {
  const load = Module._load;
  Module._load = (request, ...rest) => (request === "vscode" ? vscode : load(request, ...rest));
  try {
    return require(`../../../src/extension/commands/${name}`);
  } finally {
    Module._load = load;
  }
}

describe("the editor's commands for cards", () => {
  it("grant no permission on an Enter too many", async () => {
    const host = await startTestHost();
    await (await agentAt(host, idleProcess().pid)).showPermission();
    const [card] = await host.inbox();
    assert.deepEqual([card.answerable, card.options[0]], [true, "Allow"]);
    assert.equal(await loadCommand("pick-answer").pickAnswer(card), "open");
  });

  it("go to the terminal of a card that only it can answer, or to the inbox if another window has it", async () => {
    const host = await startTestHost();
    const agent = await terminalAgent(host, "gemini");
    const window = await host.joinWindow({ terminals: [agent.shell.pid] });
    await agent.endTurn("Which file?");
    // Its hook lets go once the person has looked at it.
    await window.report({ lookingAt: agent.shell.pid });
    const alert = await host.call("inbox.alert", { title: "The disk is filling" });
    const [question] = await host.inbox();
    assert.equal(question.answerable, false);

    const went = [];
    const terminals = new Map([[agent.shell.pid, { show: () => went.push("terminal") }]]);
    const report = { terminalWith: (pid) => terminals.get(pid), lookAt() {}, lookAway() {} };
    const panels = { open: (_kind, { card }) => went.push(card) };
    const goToNext = loadCommand("next-command").nextCommand(host, panels, report)["overseer.goToNext"];
    await goToNext();
    await goToNext();
    terminals.clear();
    await goToNext();
    assert.deepEqual(went, ["terminal", alert.id, question.id]);
  });
});
