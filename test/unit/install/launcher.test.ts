import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { launcherPath, writeLauncher } from "../../../src/overseer/install/launcher";
import { shellQuote } from "../../../src/overseer/install/scripts";
import { AWKWARD_NAME, scratchMachine } from "./scratch-machine";

const launch = (home: string, args: string[], PATH = "/nowhere") =>
  spawnSync(launcherPath(home), args, { env: { PATH, OVERSEER_HOME: "/another" }, encoding: "utf8" });

describe("the launcher", () => {
  it("becomes the command, with its own home and the arguments as given, with no node on PATH", () => {
    const { home } = scratchMachine();
    const args = ["send", AWKWARD_NAME, "", "two\nlines"];
    const { stdout, status, pid } = launch(home, args);
    assert.deepEqual(JSON.parse(stdout), { args, home, asNode: "1", pid });
    assert.equal(status, 7);
  });

  it("falls back to node on PATH when the editor has moved", () => {
    const { home, runtime } = scratchMachine();
    rmSync(runtime);
    assert.equal(JSON.parse(launch(home, ["ls"], dirname(process.execPath)).stdout).home, home);
  });

  for (const [missing, message] of [
    ["cliPath", /uninstalled/],
    ["runtime", /no node on PATH/],
  ] as const) {
    it(`lets a hook pass in silence and explains to anyone else when its ${missing} is gone`, () => {
      const machine = scratchMachine();
      rmSync(machine[missing]);
      const hook = launch(machine.home, ["hook", "claude"]);
      assert.deepEqual([hook.status, hook.stdout, hook.stderr], [0, "", ""]);
      const other = launch(machine.home, []);
      assert.deepEqual([other.status, other.stdout], [2, ""]);
      assert.match(other.stderr, message);
    });
  }

  it("is replaced only when it would change, and gets back a lost mode", () => {
    const machine = scratchMachine();
    const path = launcherPath(machine.home);
    const { ino } = statSync(path);
    chmodSync(path, 0o644);
    writeLauncher(machine);
    assert.deepEqual([statSync(path).ino, statSync(path).mode & 0o777], [ino, 0o755]);
    writeLauncher({ ...machine, cliPath: "/moved/cli.js" });
    assert.notEqual(statSync(path).ino, ino);
    assert.deepEqual(readdirSync(dirname(path)), ["overseer"]);
  });

  it("says what to check when it cannot be written", () => {
    const machine = scratchMachine();
    assert.throws(() => writeLauncher({ ...machine, home: machine.cliPath }), { code: "storage", message: /Check/ });
  });

  it("comes with a batch file on Windows, which switches to UTF-8 only for paths that need it", () => {
    const machine = scratchMachine("win32", "plain");
    const batch = () => readFileSync(launcherPath(machine.home, "win32"), "utf8");
    assert.deepEqual(readdirSync(join(machine.home, "bin")).sort(), ["overseer", "overseer.cmd"]);
    assert.doesNotMatch(batch(), /chcp/);
    writeLauncher({ ...machine, runtime: "C:\\Zoë & 100%\\Code.exe" });
    assert.match(batch(), /65001.*\r\nset "OVERSEER_RUNTIME=C:\\Zoë & 100%%\\Code\.exe"\r\n.*%OVERSEER_CODE_PAGE%/s);
  });

  it("quotes any text as one shell word", () => {
    const unit = fc.constantFrom(..."'\"\\$`!*?~#&;|<>(){} \n\t%aé😀");
    const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
    const { stdout } = spawnSync("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`], {
      encoding: "utf8",
    });
    assert.deepEqual(stdout.split("\0").slice(0, -1), words);
  });
});
