import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mock } from "node:test";
import { requireKnownBackend } from "../../../src/overseer/backends/catalog";
import { findCommand } from "../../../src/overseer/backends/find-command";
import { installAdapter } from "../../../src/overseer/backends/install-adapter";
import { prepareLaunch } from "../../../src/overseer/backends/launch";
import { programFolders } from "../../../src/overseer/backends/program-folders";
import { lineageOf, stillRunning } from "../../../src/overseer/base/process-table";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";

// The programs here are shell scripts. The runner counts a skipped test as failed, so Windows does not get them at all.
const describeOnPosix = process.platform === "win32" ? () => {} : describe;
const codex = requireKnownBackend("codex", {});

function scratchMachine() {
  const user = scratchFolder("user");
  const env = { HOME: user, PATH: join(user, "bare"), OVERSEER_HOME: join(user, "overseer") };
  function program(path: string, body = "", interpreter = "/bin/sh") {
    const file = join(user, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `#!${interpreter}\n${body}\n`, { mode: 0o755 });
    return file;
  }
  return { user, env, program };
}

describeOnPosix("finding a backend with a bare PATH", () => {
  async function outputOf(backend, env) {
    const request = { cwd: scratchFolder("work"), briefing: "" };
    const { launch } = await prepareLaunch(backend, { request, env, filesFolder: scratchFolder("files") });
    return execFileSync(launch.command, launch.args, { env: launch.env, encoding: "utf8" }).trim();
  }

  it("prefers PATH to the usual folders, and those to the newest Node of a version manager", async () => {
    const { env, program } = scratchMachine();
    await assert.rejects(findCommand(codex, env), { kind: "missing", message: /codex-acp@2\.13\.0/ });
    for (const folder of [".nvm/versions/node/v9.0.0/bin", ".nvm/versions/node/v22.1.0/bin", ".local/bin", "bare"]) {
      const file = program(`${folder}/codex-acp`);
      assert.equal(await findCommand(codex, env), file);
    }
  });

  it("asks the login shell, whatever else that prints", async () => {
    const { env, program } = scratchMachine();
    const file = program("odd place/codex-acp");
    const SHELL = program("shell", `printf 'Welcome'; export PATH='${dirname(file)}'; eval "$4"`);
    assert.equal(await findCommand(codex, { ...env, SHELL }), file);
  });

  it("ends all that a hanging login shell started, and asks it again later", async () => {
    const { user, env, program } = scratchMachine();
    const SHELL = program("shell", `/bin/sleep 30 & echo $! > '${user}/pid'; wait`);
    const timers = mock.method(globalThis, "setTimeout");
    const fire = (delayMs: number) =>
      timers.mock.calls.findLast((call) => call.arguments[1] === delayMs).arguments[0]();
    try {
      const asking = programFolders({ ...env, SHELL });
      const pid = await eventually(() => Number(readFileSync(join(user, "pid"), "utf8")) || assert.fail());
      const [sleeper] = await lineageOf(pid);
      fire(5000);
      await asking;
      await eventually(async () => assert.deepEqual(await stillRunning([sleeper]), []));
      program("shell", "echo PATH=/late");
      fire(60_000);
      assert.equal((await programFolders({ ...env, SHELL }))[0], "/late");
    } finally {
      timers.mock.restore();
    }
  });

  it("starts OpenCode with sharing off, whatever the person has set", async () => {
    const { env, program } = scratchMachine();
    program("bare/opencode", 'echo "$OPENCODE_CONFIG_CONTENT"');
    const sharing = { ...env, OPENCODE_CONFIG_CONTENT: '{"share": "auto"}' };
    assert.equal(JSON.parse(await outputOf(requireKnownBackend("opencode", {}), sharing)).share, "disabled");
  });

  it("looks in the folders that the person names, in place of asking the login shell", async () => {
    const { user, env, program } = scratchMachine();
    const file = program("named/codex-acp");
    const SHELL = program("shell", `: > '${user}/asked'`);
    assert.equal(await findCommand(codex, { ...env, SHELL, OVERSEER_PROGRAM_FOLDERS: dirname(file) }), file);
    assert.equal(existsSync(join(user, "asked")), false);
  });

  it("gives a script the Node that it was installed for, or else the one that runs us", async () => {
    const { env, program } = scratchMachine();
    program(".nvm/versions/node/v20.0.0/bin/codex-acp", "console.log(process.execPath)", "/usr/bin/env node");
    assert.equal(await outputOf(codex, env), process.execPath);
    program("bare/node", "echo another");
    program(".nvm/versions/node/v20.0.0/bin/node", "echo its own");
    assert.equal(await outputOf(codex, env), "its own");
  });
});

describeOnPosix("installing an adapter", () => {
  const MAKE_COMMAND =
    "/bin/mkdir -p node_modules/.bin; : > node_modules/.bin/codex-acp; /bin/chmod +x node_modules/.bin/*";

  function withNpm(body: string) {
    const machine = scratchMachine();
    machine.program(".volta/bin/npm", `echo "$@" >> "$HOME/calls"; ${body}`);
    const home = machine.env.OVERSEER_HOME;
    const request = { home, backend: codex, env: machine.env, signal: new AbortController().signal, onProgress() {} };
    return {
      ...machine,
      install: (changes = {}) => installAdapter({ ...request, ...changes }),
      left: () => readdirSync(join(home, "adapters")),
    };
  }

  it("puts the pinned package in the home, once, with progress, where it is then found", async () => {
    const { user, env, install } = withNpm(`echo "npm http fetch GET 200" >&2; ${MAKE_COMMAND}`);
    const progress = [];
    await install({ onProgress: (line) => progress.push(line) });
    await install();
    assert.deepEqual(progress, ["Installing @agentclientprotocol/codex-acp@2.13.0", "Downloading (1 requests)"]);
    assert.match(
      readFileSync(join(user, "calls"), "utf8"),
      /^install --prefix .* --global=false .*codex-acp@2\.13\.0\n$/,
    );
    assert.equal(
      await findCommand(codex, env),
      join(env.OVERSEER_HOME, "adapters/codex-acp-2.13.0/node_modules/.bin/codex-acp"),
    );
  });

  it("leaves nothing when npm fails half way, and says why without the registry's password", async () => {
    const { install, left } = withNpm(
      `${MAKE_COMMAND}; echo "npm error 503 https://me:pw@registry.example/x" >&2; exit 1`,
    );
    await assert.rejects(install(), /Could not install .*npm error 503 https:\/\/registry\.example/);
    assert.deepEqual(left(), []);
  });

  it("leaves nothing when it is cancelled, and refuses a second install meanwhile", async () => {
    const { install, left } = withNpm(`${MAKE_COMMAND}; echo "npm http fetch" >&2; exec /bin/sleep 300`);
    const cancelling = new AbortController();
    const onProgress = (line) => line.startsWith("Downloading") && cancelling.abort();
    const first = assert.rejects(install({ signal: cancelling.signal, onProgress }), /was cancelled/);
    await assert.rejects(install(), /being installed already/);
    await first;
    assert.deepEqual(left(), []);
  });

  it("says what to do with no npm, or for a custom backend", async () => {
    const { install } = withNpm("");
    await assert.rejects(install({ env: scratchMachine().env }), /needs npm\. Install Node\.js/);
    await assert.rejects(
      install({ backend: requireKnownBackend("codex", { codex: { command: "x" } }) }),
      /cannot install Codex/,
    );
  });
});
