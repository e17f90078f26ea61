import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RequestError } from "@agentclientprotocol/sdk";
import { installHooks } from "../../../src/overseer/terminals/setup/opt-in";
import { CLI_PATH } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { hang } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";

async function startOnBareMachine(options = {}) {
  const [PATH, HOME] = [scratchFolder("programs"), scratchFolder("person")];
  const host = await startTestHost({ env: { PATH, HOME, OVERSEER_PROGRAM_FOLDERS: PATH }, ...options });
  return {
    host,
    target: { home: host.home, userHome: HOME, platform: process.platform, env: {} },
    install: (name: string, script = "") => writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    async diagnose() {
      const { items } = await host.call("setup.diagnose", {});
      for (const { status, name, fix } of items) if (/problem|warning/.test(status)) assert.ok(fix, name);
      return Object.fromEntries(
        items.map(({ area, name, status, found, fix = "" }) => [`${area} ${name}`, `${status}: ${found} ${fix}`]),
      );
    },
  };
}

describe("diagnosing the set-up", () => {
  it("says what a bare machine lacks, and how to get it", async () => {
    const found = await (await startOnBareMachine()).diagnose();
    assert.match(
      found["backends claude"],
      /^problem: .*Used by global\. .*npm install -g @agentclientprotocol\/claude/,
    );
    assert.match(found["backends codex"], /^note: .*No agent uses it/);
    assert.match(found["hooks The overseer command"], /^problem: .*Reload the window/);
    assert.match(found["hooks Claude Code"], /^note: Not installed/);
    assert.match(found["git git"], /^problem: .*Install git 2\.38/);
    assert.match(found["notifications While you are away"], /^warning: .*pagingCommand/);
  });

  it("follows each fix, and each thing that breaks", async () => {
    const { host, install, diagnose, target } = await startOnBareMachine({ cliPath: CLI_PATH });
    const agent = await host.scriptOverseer();
    agent.beforeOpen = () => Promise.reject(RequestError.authRequired());
    for (const cli of ["claude", "gemini", "codex"]) install(cli);
    install("git", "echo git version 2.9.5");
    await host.call("settings.set", { key: "watchTerminals", value: false });
    const before = await diagnose();
    assert.match(before["sign-in scripted"], /^problem: It is not signed in\. Sign in to/);
    assert.match(before["hooks The overseer command"], /^ok/);
    assert.match(before["hooks Claude Code"], /^warning: .*watchTerminals on/);
    assert.match(before["hooks Gemini CLI"], /^warning: .*overseer hooks install gemini/);
    assert.match(before["git git"], /^warning: Version 2\.9\.5/);

    agent.beforeOpen = () => {};
    install("git", "echo git version 3.0.1");
    installHooks("gemini", target);
    writeFileSync(installHooks("codex", target), "{}");
    writeFileSync(installHooks("claude", target), '{ "disableAllHooks": true }');
    const after = await diagnose();
    for (const name of ["sign-in scripted", "hooks Gemini CLI", "git git"]) assert.match(after[name], /^ok/);
    assert.match(after["hooks Codex"], /^problem: Overseer's hooks have gone/);
    assert.match(after["hooks Claude Code"], /^problem: .*Remove disableAllHooks/);
    assert.deepEqual(agent.turns, []);
  });

  it("ends the backend that it started when it is cancelled", async () => {
    const { host } = await startOnBareMachine();
    const agent = await host.scriptOverseer();
    const cancel = new AbortController();
    agent.beforeOpen = () => {
      cancel.abort();
      return hang();
    };
    await assert.rejects(host.person.call("setup.diagnose", {}, { signal: cancel.signal }));
    await eventually(() => assert.throws(() => process.kill(agent.processes[0].pid, 0), /ESRCH/));
  });
});
