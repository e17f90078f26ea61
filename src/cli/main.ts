import { realpathSync } from "node:fs";
import { codeOf, messageOf } from "../overseer/base/errors";
import { findHome } from "../overseer/install/default-home";
import { thisMachine } from "../overseer/install/machine";
import { printError } from "./output";

async function main(): Promise<number> {
  const [, script = "", ...args] = process.argv;
  const home = findHome(thisMachine());
  // A hook runs on every step of an agent's turn, so it loads nothing that the other commands need.
  if (args[0] === "hook") return (await import("./hook")).runHook(home, args[1], args[2]);
  return (await import("./program")).runProgram({ home, cliPath: realpathSync(script) }, args);
}

// A reader such as `head` may leave early. Any other failure, such as a full disk, must not pass for success.
process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error)));

function fail(error: unknown): void {
  if (process.argv[2] === "hook") process.exit(0);
  printError(messageOf(error));
  process.exit(1);
}

main().then((exitCode) => {
  process.exitCode = exitCode;
}, fail);
