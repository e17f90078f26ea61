import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { installService } from "../../../src/overseer/install/service";
import { launchdAgent, systemdUnit } from "../../../src/overseer/install/service-definitions";
import { scratchFolder } from "../../support/scratch";
import { scratchMachine } from "./scratch-machine";

describe("installing the service", () => {
  it("enables a systemd unit with the absolute folders of the installing PATH", async () => {
    const machine = scratchMachine("linux", "plain");
    const { name, path } = await installService({ ...machine, env: { PATH: "/agents:.::/bin" } });
    assert.equal(path, join(machine.userHome, ".config/systemd/user", name));
    const unit = readFileSync(path, "utf8");
    assert.ok(unit.includes(`ExecStart=/bin/sh "${machine.home}/bin/overseer" daemon\n`));
    assert.match(unit, /^Environment="PATH=\/agents:\/bin"\nRestart=on-failure\nRestartPreventExitStatus=2$/m);
    assert.equal(machine.commands.at(-1), `systemctl --user enable --now ${name}`);
  });

  it("has one unit for each home by whatever path, and updates it in place", async () => {
    const machine = scratchMachine();
    const link = join(scratchFolder(), "link");
    symlinkSync(machine.home, link);
    const first = await installService(machine);
    assert.deepEqual(await installService({ ...machine, home: link, env: { PATH: "/newer" } }), first);
    assert.match(readFileSync(first.path, "utf8"), /PATH=\/newer/);
    assert.notEqual((await installService({ ...machine, home: scratchMachine().home })).name, first.name);
  });

  it("loads a launchd agent, and only nudges one that is loaded", async () => {
    const machine = scratchMachine("darwin");
    const { name, path } = await installService(machine);
    assert.equal(path, join(machine.userHome, "Library/LaunchAgents", `${name}.plist`));
    assert.equal(machine.commands.at(-1), `launchctl bootstrap gui/501 ${path}`);
    await installService(machine);
    assert.equal(machine.commands.at(-1), `launchctl kickstart gui/501/${name}`);
  });

  for (const [platform, failingVerb, message] of [
    ["win32", "nothing", /needs systemd or launchd/],
    ["linux", "show-environment", /no systemd user session/],
    ["linux", "enable", /enable failed/],
    ["darwin", "print", /not logged in/],
    ["darwin", "bootstrap", /bootstrap failed/],
  ] as const) {
    it(`refuses and leaves nothing behind on ${platform} when ${failingVerb} fails`, async () => {
      const machine = scratchMachine(platform);
      machine.failures[failingVerb] = 1;
      await assert.rejects(installService(machine), { code: "refused", message });
      assert.deepEqual(machine.leftBehind(), []);
    });
  }

  it("keeps a working service when installing it again fails", async () => {
    const machine = scratchMachine();
    const { path } = await installService(machine);
    machine.failures.enable = 1;
    await assert.rejects(installService(machine), { code: "refused" });
    assert.ok(existsSync(path));
  });
});

describe("service definitions", () => {
  it("keep systemd from reading anything into a path", () => {
    const awkward = '/a "b" $c %h \\ é\nUser=root';
    const unit = systemdUnit({ launcher: awkward, searchPath: awkward });
    assert.ok(unit.includes('ExecStart=/bin/sh "/a \\"b\\" $$c %%h \\\\ é\\x0aUser=root" daemon\n'));
    assert.ok(unit.includes('Environment="PATH=/a \\"b\\" $c %%h \\\\ é\\x0aUser=root"\n'));
  });

  /** The arguments that launchd would run, for a daemon that is the given script. */
  function launchdArguments(script: string) {
    const launcher = join(scratchFolder("it's <a> &amp; $b"), "overseer");
    writeFileSync(launcher, `#!/bin/sh\n${script}`, { mode: 0o755 });
    const [array] = /<array>.*<\/array>/.exec(launchdAgent("label", { launcher, searchPath: "/bin" })) ?? [""];
    return Array.from(array.matchAll(/<string>([^<]*)<\/string>/g), ([, value]) =>
      value.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
    );
  }

  it("show launchd a failure for a crash, and none for exit codes 0 and 2", () => {
    const statuses = ["exit 0", "exit 2", "exit 1", "kill -9 $$"].map((script) => {
      const [command, ...args] = launchdArguments(script);
      return spawnSync(command, args).status;
    });
    assert.deepEqual(statuses, [0, 0, 1, 137]);
  });

  it("pass launchd's request to stop on to the daemon", async () => {
    const [command, ...args] = launchdArguments(
      `trap 'echo stopped $1; exit' TERM; echo ready >&2; for n in $(seq 500); do sleep 0.02; done`,
    );
    const wrapper = spawn(command, args);
    await once(wrapper.stderr, "data");
    wrapper.kill("SIGTERM");
    assert.equal(await text(wrapper.stdout), "stopped daemon\n");
  });
});
