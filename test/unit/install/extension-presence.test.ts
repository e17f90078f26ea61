import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { extensionPresence } from "../../../src/overseer/install/extension-presence";
import { scratchFolder } from "../../support/scratch";

const folderOf = (version: string) => `overseer.overseer-${version}`;
const entry = (id: string, version: string) => ({ identifier: { id }, version, relativeLocation: `${id}-${version}` });
const list = (...versions: string[]) =>
  JSON.stringify([entry("other.tool", "1.0.0"), ...versions.map((version) => entry("overseer.overseer", version))]);
const obsolete = (version: string) => ({ "extensions/.obsolete": JSON.stringify({ [folderOf(version)]: true }) });
const onDisk = (version: string) => ({ [`extensions/${folderOf(version)}/package.json`]: "{}" });
const DEFAULT = "extensions/extensions.json";
const PROFILE = "User/profiles/-5f3a/extensions.json";

/** Asks about version 0.1.0. A version as `expected` means that it was replaced by that one. */
function check(behaviour: string, files: Record<string, string>, expected: string, home = "User/globalStorage/id") {
  it(behaviour, () => {
    const root = scratchFolder();
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    const rootOf = (version: string) => join(root, "extensions", folderOf(version));
    assert.deepEqual(
      extensionPresence(rootOf("0.1.0"), join(root, home)),
      /^\d/.test(expected) ? { state: "replaced", extensionRoot: rootOf(expected) } : { state: expected },
    );
  });
}

describe("the extension", () => {
  const ours = onDisk("0.1.0");
  const unlisted = { ...ours, [DEFAULT]: list() };
  const updated = { ...onDisk("0.9.0"), ...onDisk("0.10.0"), [DEFAULT]: list("0.9.0"), [PROFILE]: list("0.10.0") };

  check("is installed while it is listed", { ...ours, [DEFAULT]: list("0.1.0") }, "installed");
  check("is installed while a reinstall swaps its folder", { [DEFAULT]: list("0.1.0") }, "installed");
  check("is installed while any profile has it", { ...unlisted, [PROFILE]: list("0.1.0") }, "installed");
  check("is installed where the editor keeps no list", ours, "installed");
  check("is uninstalled when no profile has it", { ...unlisted, [PROFILE]: list() }, "uninstalled");
  check("is uninstalled when the extensions folder is gone", {}, "uninstalled");
  check("is replaced by the newest listed version", { ...ours, ...updated }, "0.10.0");
  check("is replaced even after its folder is deleted", updated, "0.10.0");
  check("is not replaced by a version that is not on disk yet", { ...ours, [DEFAULT]: list("0.2.0") }, "installed");

  for (const half of ["", list("0.1.0").slice(0, 60), "{}"]) {
    check(`is installed when its list reads '${half}'`, { ...obsolete("0.1.0"), [DEFAULT]: half }, "installed");
    check(`is installed when a profile's list reads '${half}'`, { ...unlisted, [PROFILE]: half }, "installed");
  }

  describe("with a home that does not lead to the profiles", () => {
    const marked = { ...unlisted, ...obsolete("0.1.0") };
    check("is installed until the editor marks it obsolete", unlisted, "installed", "elsewhere");
    check("is uninstalled once it is marked", marked, "uninstalled", "elsewhere");
    check("is replaced by an unmarked version", { ...marked, ...onDisk("0.2.0") }, "0.2.0", "elsewhere");
  });

  it("is installed as a checkout for as long as the folder exists", () => {
    const checkout = scratchFolder("overseer");
    assert.deepEqual(extensionPresence(checkout, scratchFolder()), { state: "installed" });
    rmSync(checkout, { recursive: true });
    assert.deepEqual(extensionPresence(checkout, scratchFolder()), { state: "uninstalled" });
  });
});
