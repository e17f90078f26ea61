// A hook runs on every step of an agent's turn, so it has a bundle of its own, and this starts it from compiled code.
import { join } from "node:path";
import { loadCompiled } from "../overseer/base/compiled-code";
import type { runHook } from "./hook";

// Whatever goes wrong, the agent must not notice.
process.on("uncaughtException", () => process.exit(0));

// Loading one of Node's modules takes a millisecond or two, and most hooks use few of those that the bundle names.
const onFirstUse = (name: string) =>
  name.startsWith(".")
    ? module.require(name)
    : new Proxy({}, { get: (_module, member) => module.require(name)[member] });

const { exports: bundle, keepCode } = loadCompiled<{ runHook: typeof runHook }>(
  join(__dirname, "hook.cjs"),
  onFirstUse,
);
void bundle.runHook(process.argv[3], process.argv[4]).then((exitCode) => {
  process.exitCode = exitCode;
  keepCode();
});
