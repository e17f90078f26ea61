import assert from "node:assert/strict";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findHome } from "../../../src/overseer/install/default-home";
import { scratchFolder } from "../../support/scratch";

const STORAGE = "User/globalStorage/overseer.overseer";

describe("finding the home", () => {
  for (const [platform, env, expected] of [
    ["linux", { OVERSEER_HOME: "some/../where" }, resolve("where")],
    ["linux", { OVERSEER_HOME: "~/fleet" }, "/nobody/fleet"],
    ["linux", { OVERSEER_HOME: "", XDG_CONFIG_HOME: "relative" }, `/nobody/.config/Code/${STORAGE}`],
    ["linux", { XDG_CONFIG_HOME: "/settings" }, `/settings/Code/${STORAGE}`],
    ["darwin", {}, `/nobody/Library/Application Support/Code/${STORAGE}`],
    ["win32", { APPDATA: "D:\\Roaming" }, "D:\\Roaming\\Code\\User\\globalStorage\\overseer.overseer"],
  ] as const) {
    it(`follows the rules of ${platform} given ${JSON.stringify(env)}`, () => {
      assert.equal(findHome({ platform, env, userHome: "/nobody" }), expected);
    });
  }

  it("takes the editor whose home was written to last", () => {
    const userHome = scratchFolder();
    const editors = [".config/Cursor", ".local/share/code-server", ".config/Code", ".vscode-server/data"];
    for (const [order, editor] of editors.entries()) {
      const home = join(userHome, editor, STORAGE);
      mkdirSync(home, { recursive: true });
      writeFileSync(join(home, "journal"), "");
      utimesSync(join(home, "journal"), 0, 1000 + order);
      utimesSync(home, 0, 500 - order);
      assert.equal(findHome({ platform: "linux", env: {}, userHome }), home);
    }
  });
});
