import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installCommand } from "../../../src/overseer/install/path-command";
import { scratchFolder } from "../../support/scratch";
import { scratchMachine } from "./scratch-machine";

describe("installing the command", () => {
  it("prefers ~/.local/bin, where it runs with the right home", () => {
    const machine = scratchMachine();
    const env = { PATH: `${machine.userHome}/bin:${machine.userHome}/.local/bin/` };
    const expected = { path: join(machine.userHome, ".local/bin/overseer"), onPath: true };
    assert.deepEqual(installCommand({ ...machine, env }), expected);
    assert.deepEqual(installCommand({ ...machine, env }), expected);
    const { args, home } = JSON.parse(spawnSync("overseer", ["a b"], { env, encoding: "utf8" }).stdout);
    assert.deepEqual([args, home], [["a b"], machine.home]);
  });

  it("uses ~/bin when only that is on PATH, even through a link", () => {
    const machine = scratchMachine();
    const link = join(scratchFolder(), "link");
    mkdirSync(join(machine.userHome, "bin"));
    symlinkSync(join(machine.userHome, "bin"), link);
    const installed = installCommand({ ...machine, env: { PATH: link } });
    assert.deepEqual(installed, { path: join(machine.userHome, "bin/overseer"), onPath: true });
  });

  it("stays out of a project's folder on PATH, edits no profile, and says that it is not on PATH", () => {
    const machine = scratchMachine();
    assert.equal(installCommand({ ...machine, env: { PATH: `${machine.userHome}/app/.venv/bin` } }).onPath, false);
    assert.deepEqual(machine.leftBehind().sort(), [".local", ".local/bin", ".local/bin/overseer"]);
  });

  it("overwrites neither another's file, nor a link, nor another home's command", () => {
    const machine = scratchMachine();
    const { path } = installCommand(machine);
    const refusal = { code: "refused", message: /Move it away/ };
    assert.throws(() => installCommand({ ...machine, home: scratchMachine().home }), refusal);
    writeFileSync(path, "mine");
    assert.throws(() => installCommand(machine), refusal);
    assert.equal(readFileSync(path, "utf8"), "mine");
    rmSync(path);
    symlinkSync("dangling", path);
    assert.throws(() => installCommand(machine), refusal);
    assert.equal(readlinkSync(path), "dangling");
  });

  it("installs nothing that would point at a missing launcher", () => {
    const machine = scratchMachine();
    assert.throws(() => installCommand({ ...machine, home: scratchFolder() }), { code: "refused", message: /missing/ });
    assert.deepEqual(machine.leftBehind(), []);
  });

  it("writes a batch file in the per-user folder that Windows has on PATH", () => {
    const machine = scratchMachine("win32", "100%");
    const folder = join(machine.userHome, "AppData/Local/Microsoft/WindowsApps");
    const { path, onPath } = installCommand({ ...machine, env: { Path: `/windows;${folder.toUpperCase()}` } });
    assert.deepEqual([path, onPath], [join(folder, "overseer.cmd"), true]);
    assert.match(readFileSync(path, "utf8"), /100%%\/home\/bin\/overseer\.cmd"\r\n"%OVERSEER_LAUNCHER%" %\*\r\n$/);
  });
});
