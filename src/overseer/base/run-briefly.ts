import { SECOND_MS } from "./clock";
import { messageOf } from "./errors";
import { newId } from "./ids";
import { endTree, spawnTree, type TreeCommand } from "./process-tree";

const LIMIT_SECONDS = 30;
const KEPT_OUTPUT = 2000;

export type BriefCommand = Omit<TreeCommand, "marker"> & { input?: string };

/** Runs a command that should take a moment, and ends its tree if it hangs or `stop` fires. It never rejects. */
export async function runBriefly(
  command: BriefCommand,
  stop: AbortSignal,
): Promise<{ fault?: string; output: string }> {
  const marker = newId("run");
  let output = "";
  let giveUp = () => {};
  // It waits on the operating system, so this is real time.
  const limit = setTimeout(() => giveUp(), LIMIT_SECONDS * SECOND_MS);
  const onStop = () => giveUp();
  stop.addEventListener("abort", onStop);
  try {
    const { child, id } = await spawnTree({ ...command, marker });
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-KEPT_OUTPUT);
      });
    child.stdin.end(command.input);
    await new Promise<void>((resolve) => {
      giveUp = resolve;
      child.once("close", () => resolve());
      // What it left running may hold its pipes open.
      child.once("exit", () => setTimeout(resolve, SECOND_MS).unref());
      if (stop.aborted) resolve();
    });
    const ending = child.exitCode ?? child.signalCode;
    if (ending === 0) return { output };
    if (ending !== null) return { fault: `It exited with ${ending}.`, output };
    await endTree({ root: id, marker });
    return { fault: stop.aborted ? "It was stopped." : `It did not end within ${LIMIT_SECONDS} seconds.`, output };
  } catch (error) {
    return { fault: `It could not start: ${messageOf(error)}`, output };
  } finally {
    clearTimeout(limit);
    stop.removeEventListener("abort", onStop);
  }
}
