import assert from "node:assert/strict";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadCompiled } from "../../../src/overseer/base/compiled-code";
import { scratchFolder } from "../../support/scratch";

describe("starting from compiled code", () => {
  it("saves once, replaces a save that V8 refuses, and never runs an older bundle's", () => {
    const folder = scratchFolder();
    const bundle = join(folder, "bundle.cjs");
    const start = () => {
      const { exports, keepCode } = loadCompiled(bundle, require);
      keepCode();
      return exports;
    };
    writeFileSync(bundle, "module.exports = 1");
    assert.equal(start(), 1);
    const cache = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".cache")),
    );
    const { ino } = statSync(cache);
    assert.deepEqual([start(), statSync(cache).ino], [1, ino]);

    writeFileSync(bundle, "module.exports = 2");
    utimesSync(bundle, 1, 1);
    const damaged = cache.replace(/\d+\.cache$/, "1000.cache");
    writeFileSync(damaged, "nonsense");
    assert.equal(start(), 2);
    assert.ok(statSync(damaged).size > "nonsense".length);
  });
});
