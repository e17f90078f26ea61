import assert from "node:assert/strict";
import fc from "fast-check";
import { globMatcher } from "../../../src/overseer/audit/globs";
import { overlapOf } from "../../../src/overseer/audit/overlap";
import { parseRole } from "../../../src/overseer/workers/role-file";

describe("the overlap of two contracts", () => {
  const shared = (one: string, other: string, forbiddenFiles: string[] = []) =>
    overlapOf({ allowedFiles: [one], forbiddenFiles }, { allowedFiles: [other] })?.path;

  it("is a file that both allow, whether it exists or not", () => {
    assert.equal(shared("src/", "./src/db/pool.ts"), "src/db/pool.ts");
    assert.equal(shared("src/auth/*", "**/index.ts"), "src/auth/index.ts");
    assert.equal(shared("app/[id].tsx", "app/*"), "app/[id].tsx");
    assert.equal(shared("src/auth/*", "src/authors/*"), undefined);
    assert.equal(shared("src/*.ts", "src/*.css"), undefined);
    assert.equal(shared("src/*", "src/db/*", ["src/db/"]), undefined);
    assert.equal(shared("src/*", "src/db/*", ["src/db/x"]), "src/db/s");
  });

  it("is found whenever the audit would let both change one path", () => {
    const glob = fc.array(fc.constantFrom("a", "b", "a/", "*", "**/", "?", "[ab]", "[!a]"), {
      minLength: 1,
      maxLength: 4,
    });
    const globs = glob.map((parts) => parts.join(""));
    const names = ["a", "b", "c", "ab", "ba", "aa"];
    const paths = names.flatMap((name) => [name, ...names.map((folder) => `${folder}/${name}`)]);
    const holds = (one: string, other: string, ban: string) => {
      const isShared = (path: string) =>
        globMatcher([one])(path) && globMatcher([other])(path) && !globMatcher([ban])(path);
      const found = shared(one, other, [ban]);
      return found === undefined ? !paths.some(isShared) : isShared(found);
    };
    fc.assert(fc.property(globs, globs, globs, holds), { seed: 9, numRuns: 300 });
  });
});

describe("a role file", () => {
  it("chooses a backend and a model at its top, in front matter or bare", () => {
    for (const top of [
      '---\nname: tester\nbackend: codex # cheap\nmodel: "small"\n---',
      "Backend: codex\nmodel = small\n",
      "\n- **backend:** `codex`\n- **model:** small",
    ])
      assert.deepEqual(parseRole(`${top}\nDoubt.\nmodel: large`), {
        backend: "codex",
        model: "small",
        text: "Doubt.\nmodel: large",
      });
    assert.deepEqual(parseRole("Doubt."), { backend: undefined, model: undefined, text: "Doubt." });
    assert.throws(() => parseRole("---\nmodel: small\nDoubt."), /never closed/);
  });
});
