import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { launcherPath } from "../../src/overseer/install/launcher";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { scratchFolder } from "../support/scratch";

const SERVICE_MANAGERS = ["systemctl", "launchctl"];

describe("installing from the command line", () => {
  let fleet: ReturnType<typeof scratchHome>;
  let standIns: string;

  const askedOfManager = () => readFileSync(join(standIns, "asked"), "utf8");
  const filesOutsideHome = () => readdirSync(fleet.userHome, { recursive: true }) as string[];

  function standIn(exitCode: number) {
    const script = `#!/bin/sh\necho "$*" >> "\${0%/*}/asked"\nexit ${exitCode}\n`;
    for (const name of SERVICE_MANAGERS) writeFileSync(join(standIns, name), script, { mode: 0o755 });
  }

  /** An extensions folder as the editor keeps one. */
  function editorExtensions() {
    const folder = scratchFolder("extensions");
    const rootOf = (version: string) => join(folder, `overseer.overseer-${version}`);
    const list = (...versions: string[]) => {
      const entries = versions.map((version) => ({ identifier: { id: "overseer.overseer" }, version }));
      writeFileSync(join(folder, "extensions.json"), JSON.stringify(entries));
    };
    function install(version: string) {
      cpSync(dirname(CLI_PATH), join(rootOf(version), "dist"), { recursive: true });
      writeFileSync(join(rootOf(version), "package.json"), "{}");
      list(version);
      return join(rootOf(version), "dist", "cli.js");
    }
    return { install, uninstall: () => list() };
  }

  beforeEach(() => {
    standIns = scratchFolder("stand-ins");
    standIn(0);
    const home = join(scratchFolder("Zoë's $data"), "User", "globalStorage", "overseer.overseer");
    mkdirSync(home, { recursive: true });
    fleet = scratchHome({ home, env: { PATH: standIns } });
  });
  afterEach(() => fleet.stop());

  it("gives a command that finds this home with no Node on PATH and no variables", async () => {
    const { code, stdout } = await fleet.run(["install"]);
    assert.equal(code, 0);
    assert.match(stdout, /Add .*\.local\/bin to your PATH/);
    const { pid } = await fleet.startDaemon();
    const command = join(fleet.userHome, ".local", "bin", "overseer");
    const status = spawnSync(command, ["status", "--json"], { env: { HOME: fleet.userHome, PATH: standIns } });
    assert.equal(JSON.parse(String(status.stdout)).pid, pid);
  });

  it("leaves the launcher with the version that is hosting", async () => {
    const cliPath = editorExtensions().install("0.2.0");
    await fleet.startDaemon({ cliPath });
    assert.equal((await fleet.run(["install"])).code, 0);
    assert.ok(readFileSync(launcherPath(fleet.home), "utf8").includes(cliPath));
  });

  it("installs the service, and remove-traces then leaves nothing of either", async () => {
    await fleet.startDaemon();
    for (const args of [["install"], ["daemon", "install"]]) assert.equal((await fleet.run(args)).code, 0);
    assert.match(askedOfManager(), /enable --now overseer-|kickstart/);
    assert.equal(filesOutsideHome().filter((path) => /\.(service|plist)$/.test(path)).length, 1);

    const { code, stdout } = await fleet.run(["remove-traces"]);
    assert.deepEqual([code, filesOutsideHome(), await fleet.json(["config", "watchTerminals"])], [0, [], false]);
    assert.match(stdout, /^New terminals are no longer watched.*\n(Removed .*\n)+$/);
    assert.match(askedOfManager(), /stop --no-block overseer-|bootout/);
    assert.equal((await fleet.run(["remove-traces"])).stdout, "Nothing is installed outside the home.\n");
  });

  it("exits 1 when there is no service manager, or a file of ours has been edited", async () => {
    standIn(1);
    const refused = await fleet.run(["daemon", "install"]);
    assert.deepEqual([refused.code, filesOutsideHome()], [1, []]);
    assert.match(refused.stderr, /Run "overseer daemon" yourself/);

    await fleet.run(["install"]);
    const command = join(fleet.userHome, ".local", "bin", "overseer");
    writeFileSync(command, "Mine now");
    const { code, stderr } = await fleet.run(["remove-traces"]);
    assert.deepEqual([code, readFileSync(command, "utf8")], [1, "Mine now"]);
    assert.match(stderr, /Kept .*overseer: It has changed/);
  });

  it("has the daemon remove its traces and exit once the extension is uninstalled", async () => {
    const extensions = editorExtensions();
    const daemon = await fleet.startDaemon({ cliPath: extensions.install("0.1.0") });
    assert.equal((await fleet.run(["daemon", "install"])).code, 0);
    extensions.uninstall();
    const { code, stdout } = await daemon.closed;
    assert.deepEqual([code, filesOutsideHome(), fleet.endpoint()], [0, [], undefined]);
    assert.match(stdout, /because the extension was uninstalled/);
  });

  it("has the daemon exit for a restart as the new version once the extension is updated", async () => {
    const extensions = editorExtensions();
    const daemon = await fleet.startDaemon({ cliPath: extensions.install("0.1.0") });
    const newer = extensions.install("0.2.0");
    assert.equal((await daemon.closed).code, 75);
    assert.ok(readFileSync(launcherPath(fleet.home), "utf8").includes(newer));
  });
});
