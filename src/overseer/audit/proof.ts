import { mkdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type CommandSetting, runCommand } from "./command-run";
import type { Difference, Entry } from "./git/differences";
import { runGit } from "./git/run";
import type { Scratch } from "./git/scratch";
import { lendDependencies } from "./lent-dependencies";
import { isTestPath } from "./syntax/test-code";
import type { CommandRun, Trial, Verdict } from "./verdict";

const TEST_DATA = /(^|\/)(testdata|fixtures|__fixtures__|__snapshots__)\//;

const CHANGED_TESTS = {
  failed: "That is as it should be: they tell the new code from the old.",
  passed: "They should fail there. As they are, they do not show that the change does anything.",
  "timed-out": "That shows nothing either way.",
};
const OLD_TESTS = {
  passed: "What they checked still holds.",
  failed: "The change breaks something that they checked. Make sure that this was meant.",
  "timed-out": "That shows nothing either way.",
};

interface Subject {
  scratch: Scratch;
  baseTree: string;
  tree: string;
  differences: Difference[];
}

/** Runs the changed tests against the old code, and the old tests against the new code. */
export async function prove(subject: Subject, commands: string[], setting: CommandSetting): Promise<Verdict["proof"]> {
  const { scratch, baseTree, tree } = subject;
  const differences = subject.differences.filter((difference) => !difference.onlyStaged);
  const testsOn = (side: "before" | "after") =>
    differences
      .flatMap((difference) => difference[side] ?? [])
      .filter(({ path }) => isTestPath(path) || TEST_DATA.test(path));
  const [oldTests, newTests] = [testsOn("before"), testsOn("after")];

  async function attempt(code: string, without: Entry[], added: Entry[], meanings: typeof OLD_TESTS): Promise<Trial> {
    const cwd = join(scratch.folder, "worktree");
    const runs: CommandRun[] = [];
    try {
      await layOut(scratch, cwd, code, without, added);
      // An editable install points at the real working tree, and would be imported in place of this one.
      const PYTHONPATH = [cwd, join(cwd, "src"), setting.env.PYTHONPATH].filter(Boolean).join(delimiter);
      const env = { ...setting.env, PYTHONPATH, PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1" };
      for (const command of commands) runs.push(await runCommand(command, { ...setting, cwd, env }));
    } finally {
      rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
    }
    const outcome = runs.find((run) => run.outcome !== "passed")?.outcome ?? "passed";
    const couldNotStart = runs.some(({ exitCode }) => exitCode === 126 || exitCode === 127);
    return {
      outcome,
      meaning: couldNotStart ? "A command could not start, which shows nothing." : meanings[outcome],
      runs,
    };
  }

  return {
    changedTestsOnOldCode:
      newTests.length > 0
        ? await attempt(baseTree, oldTests, newTests, CHANGED_TESTS)
        : { outcome: "not-run", meaning: "No test file was added or changed.", runs: [] },
    oldTestsOnNewCode: await attempt(tree, newTests, oldTests, OLD_TESTS),
  };
}

/** Not `git worktree add`, which would register the folder in the repository. */
async function layOut(scratch: Scratch, folder: string, tree: string, without: Entry[], added: Entry[]) {
  mkdirSync(folder);
  const git = { ...scratch.git, env: { ...scratch.git.env, GIT_INDEX_FILE: join(scratch.folder, "proof-index") } };
  const entries = [
    ...without.map(({ id, path }) => `0 ${id}\t${path}\0`),
    ...added.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`),
  ];
  await runGit(git, ["read-tree", "--no-recurse-submodules", tree]);
  await runGit(git, ["update-index", "-z", "--index-info"], Buffer.from(entries.join("")).toString("latin1"));
  await runGit(git, ["checkout-index", "--all", `--prefix=${folder}/`]);
  await lendDependencies(scratch, folder);
}
