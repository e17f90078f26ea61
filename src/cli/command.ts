import { realpathSync } from "node:fs";
import { codeOf, messageOf } from "../overseer/base/errors";
import { findHome } from "../overseer/install/default-home";
import { thisMachine } from "../overseer/install/machine";
import type { Installation } from "./host-commands";
import { printError } from "./output";

/** Makes `run` the whole of this process: what it resolves to is the exit code. */
export async function runCommand(run: (installation: Installation, args: string[]) => Promise<number>): Promise<void> {
  // A reader such as `head` may leave early. Any other failure, such as a full disk, must not pass for success.
  process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error)));
  try {
    const [, script = "", ...args] = process.argv;
    process.exitCode = await run({ home: findHome(thisMachine()), cliPath: realpathSync(script) }, args);
  } catch (error) {
    fail(error);
  }
}

function fail(error: unknown): void {
  printError(messageOf(error));
  process.exit(1);
}
