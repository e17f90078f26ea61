import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOUR_MS, MINUTE_MS } from "../../../src/overseer/base/clock";
import { AWAY_AFTER_MS, PAGE_GAP_MS } from "../../../src/overseer/windows/pager";
import { notifierName, systemNotification } from "../../../src/overseer/windows/system-notification";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";

const HOSTILE = '-u "$(touch pwned)" `touch pwned` <a href="x">\\074b</a> & it\'s';

/** A host whose desktop and paging command both write down what they are given. */
async function startPagedHost() {
  const folder = scratchFolder("desktop");
  const program = join(folder, notifierName(process.platform, {}));
  writeFileSync(program, `#!/bin/sh\nfor last; do :; done\nprintf '%s\\n' "$last" >> '${folder}/shown'\n`, {
    mode: 0o755,
  });
  const host = await startTestHost({ env: { PATH: `${folder}:/usr/bin:/bin` } });
  const value = `printf '%s|%s\\n' "$OVERSEER_BODY" "$(cat)" >> '${folder}/paged'`;
  await host.call("settings.set", { key: "pagingCommand", value });
  const lines = (name: string) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8").trimEnd().split("\n") : [];
  const mcp = await host.mcp("Helper");
  return {
    host,
    lines,
    ask: (question: string) => mcp.use("ask", { question }),
    /** Any page that should not have gone would be among these. */
    pagesAre: (...bodies: string[]) =>
      eventually(() =>
        assert.deepEqual(
          lines("paged"),
          bodies.map((body) => `${body}|Overseer: Helper (MCP) needs you: ${body}`),
        ),
      ),
  };
}

describe("a person who is in no window", () => {
  it("is told once of what blocks an agent, in its very words, and of a burst together", async () => {
    const { host, ask, lines, pagesAre } = await startPagedHost();
    await host.call("inbox.alert", { title: "Blocks nobody" });
    await ask(HOSTILE);
    await host.advance(AWAY_AFTER_MS);
    await pagesAre(HOSTILE);
    await eventually(() => assert.match(lines("shown").join(), /\$\(touch pwned\)/));
    assert.equal(existsSync(join(host.home, "pwned")), false);

    await ask("Second?");
    await ask("Third?");
    await host.advance(PAGE_GAP_MS);
    await pagesAre(HOSTILE, "Second? (and 1 more)");
    await host.restart();
    await host.advance(MINUTE_MS);
    await ask("Fourth?");
    await pagesAre(HOSTILE, "Second? (and 1 more)", "Fourth?");
    assert.doesNotMatch(JSON.stringify(await host.ledger()), /printf/);
  });

  it("is not told of what a focused window announced, nor by the desktop when notifications are off", async () => {
    const { host, ask, lines, pagesAre } = await startPagedHost();
    const window = await host.joinWindow({ silenced: true });
    await ask("Seen?");
    await host.advance(MINUTE_MS);
    await host.call("windows.claimNotifications", { window: window.id });
    await window.report({ focused: false });
    await ask("Unseen?");
    await host.advance(AWAY_AFTER_MS);
    await pagesAre("Unseen?");
    await host.stop();
    assert.deepEqual(lines("shown"), []);
  });

  it("is left alone during do-not-disturb, and told of what still waits when it ends", async () => {
    const { host, ask, pagesAre } = await startPagedHost();
    await assert.rejects(host.call("inbox.doNotDisturb", { until: "soon" }), /until: give a time/);
    assert.equal((await host.call("inbox.doNotDisturb", { until: "1h" })).until, host.clock.now() + HOUR_MS);
    const window = await host.joinWindow();
    const claim = async () => (await host.call("windows.claimNotifications", { window: window.id })).cards;
    const { card } = await ask("Settled meanwhile?");
    await ask("Still open?");
    assert.deepEqual(await claim(), []);
    await window.report({ focused: false });
    await host.advance(MINUTE_MS);
    await host.call("inbox.dismiss", { card });
    await host.jump(HOUR_MS);
    await pagesAre("Still open?");
    assert.equal((await host.call("settings.get", {})).settings.doNotDisturbUntil, null);
    await window.report({ focused: true });
    assert.deepEqual(
      (await claim()).map(({ title }) => title),
      ["Still open?"],
    );
  });

  it("finds a card about a paging command that fails, and can test the command", async () => {
    const { host, ask } = await startPagedHost();
    await host.call("settings.set", { key: "pagingCommand", value: "echo no route >&2; exit 7" });
    const fault = "It exited with 7. no route";
    assert.deepEqual(await host.call("pager.test", {}), { notification: { fault: null }, paging: { fault } });
    await ask("Anybody?");
    await host.advance(AWAY_AFTER_MS);
    await eventually(async () => assert.equal((await host.inbox()).find(({ kind }) => kind === "alert")?.body, fault));
  });

  it("gets the text as data on each system", async () => {
    const PATH = scratchFolder("programs");
    for (const name of ["notify-send", "osascript", "powershell.exe"])
      writeFileSync(join(PATH, name), "", { mode: 0o755 });
    const on = (platform, env = {}) => systemNotification({ title: "Hé", body: HOSTILE }, platform, { PATH, ...env });
    const escaped = '-u "$(touch pwned)" `touch pwned` &lt;a href="x"&gt;\\\\074b&lt;/a&gt; &amp; it\'s';
    assert.deepEqual((await on("linux")).args.slice(1), ["--", "Hé", escaped]);
    const { args } = await on("darwin");
    assert.deepEqual(args.slice(-3), ["overseer", "Hé", HOSTILE]);
    assert.doesNotMatch(args.slice(0, -1).join(), /pwned/);
    for (const toast of [await on("win32"), await on("linux", { WSL_DISTRO_NAME: "Debian" })]) {
      assert.equal(Buffer.from(toast.input, "base64").toString(), `Hé\n${HOSTILE}`);
      assert.doesNotMatch(toast.args.join(), /pwned|"/);
    }
    assert.equal(await on("linux", { PATH: "" }), undefined);
  });
});
