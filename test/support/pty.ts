import assert from "node:assert/strict";
import { StringDecoder } from "node:string_decoder";
import { Terminal } from "@xterm/headless";
import { newId } from "../../src/overseer/base/ids";
import { lineageOf } from "../../src/overseer/base/process-table";
import { endProcess, endTree, spawnTree } from "../../src/overseer/base/process-tree";
import { eventually } from "./eventually";

const COLUMNS = 160;
const ROWS = 50;

/** An interactive bash on a real pseudo-terminal, through `script`, with its screen rendered. */
export async function startShell({ cwd, env }: { cwd: string; env: Record<string, string> }) {
  const marker = newId("shell");
  const shell = `stty cols ${COLUMNS} rows ${ROWS}; echo "shell $$ is up"; exec bash --norc --noprofile -i`;
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", shell] : ["-qfec", shell, "/dev/null"];
  const { child, id } = await spawnTree({
    command: "/usr/bin/script",
    args,
    cwd,
    marker,
    env: {
      PATH: "/usr/bin:/bin",
      ...env,
      TERM: "xterm-256color",
      SHELL: "/bin/sh",
      PS1: "shell> ",
      HISTFILE: "/dev/null",
    },
  });
  const screen = new Terminal({ cols: COLUMNS, rows: ROWS, allowProposedApi: true });
  child.stdout.on("data", (bytes) => screen.write(bytes));
  child.stdin.on("error", () => {});
  screen.onData((reply) => child.stdin.write(reply));

  function text() {
    const { active } = screen.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true))
      .join("\n")
      .trimEnd();
  }
  const shows = (expected: RegExp) =>
    eventually(() => expected.exec(text()) ?? assert.fail(`The terminal never showed ${expected}:\n${text()}`), 45_000);

  const [, pid] = await shows(/shell (\d+) is up[\s\S]*shell>/);
  const [shellProcess] = await lineageOf(Number(pid));
  return {
    pid: Number(pid),
    text,
    shows,
    /** Everything that it prints from now on, as the editor would give it. */
    onOutput(listener: (data: string) => void) {
      const decoder = new StringDecoder();
      child.stdout.on("data", (bytes) => listener(decoder.write(bytes)));
    },
    type: (keys: string) => void child.stdin.write(keys),
    async stop() {
      // An interactive shell would sit out the whole grace after SIGTERM.
      if (shellProcess) await endProcess(shellProcess);
      await endTree({ root: id, marker });
    },
  };
}
