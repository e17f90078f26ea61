import assert from "node:assert/strict";
import { systemClock } from "../../src/overseer/base/clock";
import { LiveScreen } from "../../src/overseer/terminals/screen/live-screen";
import { prepareCodex } from "../rig/codex";
import { prepareGemini } from "../rig/gemini";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { startShell } from "../support/pty";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

const PATIENCE_MS = 60_000;
const QUESTION = "Should I use tabs or spaces?";
// Long enough to wrap, and with what would otherwise open a list of files or start a new line.
const ANSWER = `Use tabs. ${"I mean it. ".repeat(20)}See @notes \\`;

// The two that have no hooks in the editor's terminals until the person opts in.
const CLIS = [
  { cli: "codex", prepare: prepareCodex, modelId: "scripted", line: "codex --no-daemon --model scripted 'tidy up'" },
  { cli: "gemini", prepare: prepareGemini, modelId: "gemini-2.5-pro", line: "gemini -i 'tidy up'" },
];

describe("a real agent CLI in a terminal, without hooks", () => {
  for (const { cli, prepare, modelId, line } of CLIS) {
    it(`${cli} is seen to work and to ask, and takes the person's answer as a prompt`, async () => {
      const host = await startTestHost({ clock: systemClock as never });
      const stateIs = (expected: string) =>
        eventually(async () => {
          const states = (await host.call("sessions.list", {})).items.map(({ state, knownBy }) => [state, knownBy]);
          assert.deepEqual(states, [[expected, "guess"]], `${states} is not ${expected}:\n${shell.text()}`);
        }, PATIENCE_MS);
      const model = await startScriptedModel(async ({ lastUserText }) => {
        if (lastUserText.includes("Answer to")) return "Noted.";
        await stateIs("working");
        return QUESTION;
      });
      const folder = scratchFolder("project");
      const shell = await startShell({
        cwd: folder,
        env: (await prepare({ modelUrl: model.url, folders: [folder] })).wholeEnv,
      });
      const window = await host.joinWindow({ terminals: [shell.pid] });

      // What the extension does for a terminal.
      const screen = new LiveScreen();
      shell.onOutput((output) => screen.write(output, () => {}));
      const about = { terminal: shell.pid, watch: "w", agent: cli, name: "bash", folder };
      const serving = setInterval(async () => {
        await host.person.call("terminals.show", { window: window.id, screens: [{ ...about, shows: screen.frame() }] });
        for (const { keys } of (await host.person.call("terminals.claimInput", { window: window.id })).input)
          shell.type(keys);
      }, 300);

      try {
        shell.type(`${line}\r`);
        await stateIs("asking");
        const [{ id, title }] = await host.inbox();
        assert.deepEqual([title, (await host.call("sessions.list", {})).items[0].model], [QUESTION, modelId]);
        await window.report({ lookingAt: null });
        await host.call("inbox.answer", { card: id, answer: ANSWER });
        await stateIs("idle");
        assert.ok(model.requests.at(-1).lastUserText.includes(`Answer to ${id}: ${ANSWER}`), shell.text());
        assert.deepEqual(await host.inbox(), []);
      } finally {
        clearInterval(serving);
        await shell.stop();
        await model.stop();
      }
    });
  }
});
