import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { simpleGit } from "simple-git";
import { prepareDemo } from "../../scripts/demo/prepare.mjs";
import { CLI, scriptPath } from "../../scripts/demo/stage.mjs";
import { HostClient } from "../../src/overseer/api/client";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { IS_BROAD } from "../support/breadth";
import { eventually } from "../support/eventually";
import { startShell } from "../support/pty";
import { scratchFolder } from "../support/scratch";
import { badgeShows, PATIENCE_MS, rowShows } from "./scene-support";

const PERSONS_WORDS = "Fresh bread, “daily”";

describe("the demo", function () {
  this.bail(true);
  const folder = scratchFolder("demo");
  let demo: Awaited<ReturnType<typeof prepareDemo>>;
  let editor: Editor;
  let window: EditorWindow;
  let host: HostClient;

  /** The README and a panel are in sight together, so this looks in every frame. */
  const inSight = (locate) =>
    eventually(async () => {
      for (const frame of window.page.frames()) {
        if (await locate(frame).first().isVisible()) return locate(frame).first();
      }
      return assert.fail(`Nothing in sight matches ${locate}`);
    }, PATIENCE_MS);

  async function openCard(title: string) {
    await window.treeRows("Inbox").filter({ hasText: title }).click({ timeout: PATIENCE_MS });
    return inSight((frame) => frame.getByRole("article", { name: title }));
  }

  async function stepsOf(summary: string) {
    const rows = (await host.call("ledger.list", {})).items.reverse();
    return rows.filter((row) => row.summary.includes(summary)).map((row) => `${row.actor} ${row.action}`);
  }

  before(async () => {
    process.env.PERSONS_API_KEY = "not for the demo";
    demo = await prepareDemo({ folder, pace: 0.05 }).finally(() => delete process.env.PERSONS_API_KEY);
    editor = await startEditor({ settings: demo.settings, env: demo.env });
    host = new HostClient(demo.env.OVERSEER_HOME, "person", { noHostMs: PATIENCE_MS });
    window = await editor.openWindow(demo.workspace);
  });

  afterEach(async function () {
    if (this.currentTest?.state === "failed") await window.screenshot("demo-failed");
  });

  after(async () => {
    await editor?.stop();
    await demo?.stop();
  });

  it("keeps the person's home, programs and keys out of its environment", () => {
    assert.equal(demo.env.PERSONS_API_KEY, undefined);
    for (const name of ["HOME", "OVERSEER_HOME", "TMPDIR"]) assert.ok(demo.env[name].startsWith(folder), name);
    assert.deepEqual(demo.env.PATH.split(delimiter), [join(folder, "bin"), "/usr/bin", "/bin"]);
  });

  it("starts by itself, and says that it is a demo", async () => {
    await inSight((frame) => frame.getByRole("heading", { name: "Overseer demo" }));
    await rowShows(window, "Sessions", /^claude, .*Demo stand-in/);
    assert.match(await window.page.title(), /DEMO/);
    assert.equal((await host.call("agents.list", {})).items[0].backend, "demo-script");
  });

  it("has the overseer answer the routine question with no click, and shows why on the board", async () => {
    await window.terminal.waitForText("overseer: Use Node's own, node --test.");
    await inSight((frame) => frame.getByText("A routine choice, and easy to undo."));
  });

  it("escalates the next, and carries on with the person's words", async () => {
    const card = await openCard("What should the shop's banner say?");
    await badgeShows(window, 1);
    await card.getByText("Wording is a matter of taste").waitFor();
    await card.getByRole("textbox", { name: "Your answer" }).fill(PERSONS_WORDS);
    await card.getByRole("button", { name: "Send" }).click();
    await window.terminal.waitForText(`you: ${PERSONS_WORDS}`);
  });

  it("writes its file only once the person allows it", async () => {
    const banner = join(demo.workspace, "banner.txt");
    const card = await openCard("Allow Write: banner.txt");
    assert.equal(existsSync(banner), false);
    await card.getByRole("button", { name: "Allow" }).click();
    await window.terminal.waitForText("I wrote banner.txt.");
    assert.equal(readFileSync(banner, "utf8"), `${PERSONS_WORDS}\n`);
    assert.deepEqual(await stepsOf("Allow Write"), ["claude card.raised", "person card.answered"]);
  });

  it("ends with a report over MCP and a failed task", async () => {
    await window.terminal.waitForText("That is the whole story.");
    await badgeShows(window, 2);
    await rowShows(window, "Sessions", /^demo-writer \(MCP\), idle/);
    const cards = (await host.call("inbox.list", {})).items;
    const bodyFrom = (source: string) => cards.find((card) => card.source === source)?.body ?? "";
    assert.match(bodyFrom("demo-writer (MCP)"), /The overseer answered: Yes, newest first\.$/);
    assert.match(bodyFrom("demo: tests"), /^FAIL .*expected 8, got 4/m);
    await window.screenshot("demo");
  });

  if (IS_BROAD)
    it("keeps its one stand-in across a reload, with the overseer back in the chat", async () => {
      await window.reload();
      const failure = async () => (await host.call("inbox.list", {})).items.find((card) => card.kind === "alert");
      // The workspace's tasks run again, and the failure is their last step.
      await eventually(async () => assert.equal((await failure())?.count, 2), PATIENCE_MS);
      const terminals = (await host.call("sessions.list", {})).items.filter((each) => each.origin === "terminal");
      assert.deepEqual(
        terminals.map((each) => each.state),
        ["idle"],
      );
      await window.terminal.waitForText("That is the whole story.");

      await window.treeRows("Agents").filter({ hasText: "global" }).click();
      await (await inSight((frame) => frame.getByRole("textbox", { name: "Message" }))).fill("How is it going?");
      await (await inSight((frame) => frame.getByRole("button", { name: "Send" }))).click();
      await inSight((frame) => frame.getByText("demo: tests (failed)"));
    });

  it("leaves only the file that was allowed in the repository", async () => {
    const status = await simpleGit(demo.workspace).raw(["status", "--ignored", "--porcelain"]);
    assert.equal(status, "?? banner.txt\n");
  });
});

if (IS_BROAD)
  describe("the demo's stand-in, off the beaten path", () => {
    let demo: Awaited<ReturnType<typeof prepareDemo>>;
    let shell: Awaited<ReturnType<typeof startShell>>;
    let host: HostClient;

    const cardTitled = (title: RegExp) =>
      eventually(async () => {
        const { items } = await host.call("inbox.list", {});
        return items.find((card) => title.test(card.title))?.id ?? assert.fail(`No card matches ${title}`);
      }, PATIENCE_MS);

    beforeEach(async () => {
      demo = await prepareDemo({ folder: scratchFolder("demo"), pace: 0 });
      host = new HostClient(demo.env.OVERSEER_HOME, "person", { noHostMs: PATIENCE_MS });
      shell = await startShell({ cwd: demo.workspace, env: demo.env });
      const [setUp, failing, standIn] = ["set-up-task.mjs", "failing-task.mjs", "stand-in.mjs"].map(scriptPath);
      const behindTheScenes = `node "${CLI}" daemon & node "${setUp}" && node "${failing}"`;
      shell.type(`{ ${behindTheScenes}; } </dev/null &>/dev/null & node "${standIn}"\r`);
    });

    afterEach(async () => {
      await shell?.stop();
      await demo?.stop();
    });

    it("writes nothing when the person denies the permission, and plays on", async () => {
      await host.call("inbox.answer", { card: await cardTitled(/banner say/), answer: PERSONS_WORDS });
      await shell.shows(new RegExp(`^you: ${PERSONS_WORDS}$`, "m"));
      await host.call("inbox.answer", { card: await cardTitled(/^Allow Write/), answer: "Deny" });
      await shell.shows(/I did not write banner\.txt[\s\S]*That is the whole story/);
      assert.equal(existsSync(join(demo.workspace, "banner.txt")), false);
    });

    it("takes answers in its terminal, also after a card was dismissed", async () => {
      await host.call("inbox.dismiss", { card: await cardTitled(/banner say/) });
      await shell.shows(/Type your answer here/);
      shell.type("Hello\r");
      await cardTitled(/^Allow Write/);
      shell.type("y\r");
      await shell.shows(/That is the whole story/);
      assert.equal(readFileSync(join(demo.workspace, "banner.txt"), "utf8"), "Hello\n");
      assert.deepEqual(
        (await host.call("inbox.list", {})).items.map((card) => card.kind),
        ["report"],
      );
    });
  });
