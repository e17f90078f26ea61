import { realpathSync } from "node:fs";
import { findHome } from "../overseer/install/default-home";
import { thisMachine } from "../overseer/install/machine";

async function main(): Promise<number> {
  const [, script = "", ...args] = process.argv;
  const home = findHome(thisMachine());
  // A hook runs on every step of an agent's turn, so it loads nothing that the other commands need.
  if (args[0] === "hook") return (await import("./hook")).runHook(home, args[1]);
  return (await import("./program")).runProgram({ home, cliPath: realpathSync(script) }, args);
}

// A reader such as `head` may leave early.
process.stdout.on("error", () => process.exit());

void main().then((exitCode) => {
  process.exitCode = exitCode;
});
