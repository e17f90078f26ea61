import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { scratchFolder } from "../../support/scratch";

function installation() {
  const folder = scratchFolder();
  const [loader, bundle] = [join(folder, "loader.cjs"), join(folder, "bundle.cjs")];
  const entryPoints = [join(__dirname, "../../../src/overseer/base/compiled-code.ts")];
  buildSync({ entryPoints, outfile: loader, format: "cjs" });
  const script = `const { exports: value, keepCode } = require(process.argv[1]).loadCompiled(process.argv[2], require);
    keepCode();
    value`;
  return {
    /** As from an archive, which gives every version the same date. */
    install(value: number) {
      writeFileSync(bundle, `module.exports = ${value}`);
      utimesSync(bundle, 1, 1);
    },
    // In a new process, since V8 prefers what it has compiled itself to any save.
    start: () => Number(execFileSync(process.execPath, ["-p", script, loader, bundle], { env: {} })),
    caches: () => readdirSync(folder).flatMap((name) => (name.endsWith(".cache") ? join(folder, name) : [])),
  };
}

describe("starting from compiled code", () => {
  it("saves once, and replaces a save that V8 refuses", () => {
    const { install, start, caches } = installation();
    install(1);
    assert.equal(start(), 1);
    const [cache] = caches();
    const { ino } = statSync(cache);
    assert.deepEqual([start(), statSync(cache).ino], [1, ino]);

    writeFileSync(cache, "nonsense");
    assert.equal(start(), 1);
    assert.ok(statSync(cache).size > "nonsense".length);
  });

  it("replaces a save that was damaged past its header, which V8 would take", () => {
    const { install, start, caches } = installation();
    install(1);
    start();
    const [cache] = caches();
    const damaged = readFileSync(cache).fill(0, 64, 128);
    writeFileSync(cache, damaged);
    assert.equal(start(), 1);
    assert.notDeepEqual(readFileSync(cache), damaged);
  });

  it("never runs an older bundle's, though an update kept its length and its date", () => {
    const { install, start } = installation();
    install(1);
    assert.equal(start(), 1);
    install(2);
    assert.equal(start(), 2);
  });
});
