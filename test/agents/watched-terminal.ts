import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { joinHost } from "../../src/overseer/api/host-events";
import { shellQuote } from "../../src/overseer/install/scripts";
import type { CliName } from "../../src/overseer/terminals/clis/names";
import { hookedLaunch } from "../../src/overseer/terminals/setup/catalog";
import { type ModelReply, type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { startShell } from "../support/pty";
import { scratchFolder } from "../support/scratch";

// The first turn of OpenCode can take most of a minute on a busy machine.
const PATIENCE_MS = 90_000;

export const DATABASE_QUESTION = {
  question: "Which database?",
  header: "Database",
  options: ["Postgres", "SQLite"].map((label) => ({ label, description: `Use ${label}` })),
};

/**
 * A real agent CLI in a real terminal, with a host. The prompt `DO_VERB words` gets the reply of that verb. The CLI is
 * opted in as well as started with its hooks, so every suite also shows that nothing is reported twice.
 */
export function watchedTerminal(cli: CliName, prepare, verbs: Record<string, (words: string) => ModelReply>) {
  // The hooks' command line has to survive a home like this.
  const overseer = scratchHome({ home: join(scratchFolder("home"), "it's $HOME here") });
  const folder = scratchFolder("project");
  const leaving = new AbortController();
  const replies = { ASK: (words: string) => `${words}?`, HANG: () => new Promise<never>(() => {}), ...verbs };
  const call: typeof overseer.person.call = (name, input) =>
    overseer.person.call(name, input, { noHostMs: PATIENCE_MS });
  const soon = <Value>(check: () => Value) => eventually(check, PATIENCE_MS);
  const reportWindow = (terminals = [scene.shell.pid]) =>
    call("windows.report", {
      window: "w",
      focused: true,
      trusted: true,
      terminals,
      lookingAt: null,
    });
  let userHome: string;

  const scene = {
    model: undefined as ScriptedModel,
    shell: undefined as Awaited<ReturnType<typeof startShell>>,
    call,
    soon,
    reportWindow,
    userHome: () => userHome,
    folder,
    home: overseer.home,
    hasFile: (name: string) => existsSync(join(folder, name)),
    inbox: async () => (await call("inbox.list", {})).items,
    sessions: async () => (await call("sessions.list", {})).items,
    onlyCard: () =>
      soon(async () => {
        const cards = await scene.inbox();
        assert.equal(cards.length, 1, scene.shell.text());
        return cards[0];
      }),
    stateIs: (state: string) =>
      soon(async () => {
        const [newest] = (await scene.sessions()).toSorted((one, other) => other.seq - one.seq);
        assert.equal(newest?.state, state, `${newest?.state} is not ${state}:\n${scene.shell.text()}`);
        return newest;
      }),
    modelGets: (expected: RegExp) =>
      soon(() => {
        const { lastToolResult, lastUserText } = scene.model.requests.at(-1);
        assert.match(lastToolResult?.text ?? lastUserText, expected);
      }),
    async answer(answer: string) {
      await call("inbox.answer", { card: (await scene.onlyCard()).id, answer });
      // Whoever has just prompted a terminal counts as looking at it, until the window says otherwise.
      await reportWindow();
    },

    /** An Enter that follows other keys closely is taken for part of a paste, so it is pressed until it counts. */
    async submit(line: string) {
      const before = scene.model.requests.length;
      scene.shell.type(`\x1b[200~${line}\x1b[201~`);
      await scene.shell.shows(new RegExp(line));
      await scene.press("\r", () =>
        assert.ok(
          scene.model.requests.slice(before).some((each) => each.lastUserText.includes(line)),
          scene.shell.text(),
        ),
      );
    },
    press: (keys: string, hasWorked: () => unknown) =>
      soon(async () => {
        scene.shell.type(keys);
        await eventually(hasWorked, 4000);
      }),

    /** All that the model was last sent. */
    heard() {
      const { system, messages } = scene.model.requests.at(-1);
      return [system, ...messages.map(({ text }) => text)].join("\n");
    },

    /** Has the CLI compact for real. A rule that is added just before would otherwise come as a change, never in the whole. */
    async getsMemoryAgainAfter(command: string, done: RegExp) {
      async function promptUntilHeard(name: string, expected: RegExp) {
        // A hook gives up on a host that is slow, and the memory then comes with a later prompt.
        for (let count = 1; count <= 3 && !expected.test(scene.heard()); count++) {
          await scene.submit(`${name} ${count}`);
          await scene.stateIs("idle");
        }
        assert.match(scene.heard(), expected);
      }
      await call("memory.write", { project: folder, text: "Indent with tabs" });
      await promptUntilHeard("Before", /\] Indent with tabs/);
      await call("memory.write", { project: folder, text: "Sort imports" });
      const before = scene.model.requests.length;
      scene.shell.type(command);
      await scene.shell.shows(new RegExp(command));
      await scene.press("\r", () => assert.ok(scene.model.requests.length > before));
      await scene.shell.shows(done);
      await promptUntilHeard("After", /\] Indent with tabs\n.*\] Sort imports/);
    },

    /** Starts it as "New Agent Terminal" would. */
    start(...more: string[]) {
      const { args = [], env = {} } =
        hookedLaunch(cli, { home: overseer.home, userHome, platform: process.platform, env: {} }) ?? {};
      const variables = Object.entries(env).map(([name, value]) => `${name}=${shellQuote(value)}`);
      scene.shell.type(`${[...variables, cli, ...[...args, ...more].map(shellQuote)].join(" ")}\r`);
    },
  };

  before(async () => {
    scene.model = await startScriptedModel(({ lastUserText, lastToolResult }) => {
      const [, verb, words] = /.*DO_([A-Z]+) ?([^\n]*)\s*$/s.exec(lastUserText) ?? [];
      const isNewPrompt =
        !lastToolResult || scene.model.requests.slice(0, -1).every((each) => each.lastUserText !== lastUserText);
      return (isNewPrompt && replies[verb]?.(words)) || "Noted.";
    });
    const prepared = await prepare({ modelUrl: scene.model.url, folders: [folder] });
    userHome = prepared.home;
    await overseer.startDaemon();
    assert.equal((await overseer.run(["hooks", "install", cli], { env: { HOME: userHome } })).code, 0);
    scene.shell = await startShell({ cwd: folder, env: prepared.wholeEnv });
    await joinHost(overseer.home, "w", () => {}, leaving.signal);
    await reportWindow();
  });

  after(async () => {
    leaving.abort();
    await scene.shell?.stop();
    await overseer.stop();
    await scene.model?.stop();
  });

  return scene;
}
