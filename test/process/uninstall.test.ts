import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json";
import { writeLauncher } from "../../src/overseer/install/launcher";
import { installCommand } from "../../src/overseer/install/path-command";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { scratchFolder } from "../support/scratch";

describe("the editor's uninstall script", () => {
  it("removes the traces of a home that any version in its folder served, and of no other editor's", async () => {
    const { userHome, run } = scratchHome({ env: { OVERSEER_HOME: "" } });
    const extensions = scratchFolder("Zoë's extensions");
    const root = join(extensions, "overseer.overseer-0.2.0");
    cpSync(dirname(CLI_PATH), join(root, "dist"), { recursive: true });
    function install(editor: string, extensionsFolder: string) {
      const home = join(userHome, editor, "data", "User", "globalStorage", "overseer.overseer");
      const cliPath = join(extensionsFolder, "overseer.overseer-0.1.0", "dist", "cli.js");
      writeLauncher({ home, runtime: process.execPath, cliPath });
      const outside = scratchFolder("user");
      installCommand({ home, platform: process.platform, userHome: outside, env: {} });
      return () => readdirSync(outside);
    }
    const ours = install(".vscode-server", extensions);
    const theirs = install(".cursor-server", scratchFolder("extensions"));

    // As the editor reads it.
    const [program, script] = manifest.scripts["vscode:uninstall"].split(" ");
    const { code, stderr } = await run(["--type=extension-post-uninstall"], { cliPath: join(root, script) });
    assert.deepEqual([program, code, stderr, ours(), theirs()], ["node", 0, "", [], [".local"]]);
  });
});
