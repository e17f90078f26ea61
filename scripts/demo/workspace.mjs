import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findOnPath, run } from "../commands.mjs";
import { scriptPath } from "./stage.mjs";

const quoted = (value) => ({ value, quoting: "strong" });

/** The editor runs the commands of `input` just before it starts the task. That is how a folder can arrange a window. */
const task = (label, script, input) => ({
  label,
  type: "shell",
  command: quoted(process.execPath),
  args: [quoted(scriptPath(script))],
  options: { env: { DEMO_INPUT: `\${input:${input}}` } },
  presentation: { reveal: "never", echo: false },
  problemMatcher: [],
});
const input = (id, commands) => ({ id, type: "command", command: "runCommands", args: { commands } });

const STAND_IN_PROFILE = {
  profileName: "demo stand-in",
  overrideName: true,
  path: process.execPath,
  args: [scriptPath("stand-in.mjs")],
};

const TASKS = {
  version: "2.0.0",
  tasks: [
    task("demo: set up", "set-up-task.mjs", "openStandIn"),
    {
      ...task("demo: tests", "failing-task.mjs", "openBoard"),
      dependsOn: "demo: set up",
      runOptions: { runOn: "folderOpen" },
    },
  ],
  inputs: [
    input("openStandIn", [
      "workbench.view.extension.overseer",
      { command: "workbench.action.terminal.new", args: { config: STAND_IN_PROFILE } },
    ]),
    // A new terminal counts as looked at, and opening the board turns away from it. The lock keeps the README in sight.
    input("openBoard", [
      "workbench.action.terminal.focusAtIndex1",
      "workbench.action.focusFirstEditorGroup",
      "workbench.action.lockEditorGroup",
      "workbench.action.focusSecondEditorGroup",
      "overseer.openBoard",
    ]),
  ],
};

/** A repository whose tasks start the demo when it is opened. */
export async function createWorkspace(folder, env) {
  const files = {
    "README.md": readFileSync(scriptPath("workspace-readme.md"), "utf8"),
    "cart.js": "export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n",
    ".vscode/tasks.json": `${JSON.stringify(TASKS, null, 2)}\n`,
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.invalid"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Start the demo shop"]]) {
    await run(findOnPath("git"), args, { cwd: folder, env: { ...env, GIT_CONFIG_NOSYSTEM: "1" } });
  }
}
