// Agents run the audit after every piece of work, so it has a bundle of its own, and this starts it from compiled code.
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { loadCompiled } from "../overseer/base/compiled-code";
import type { runAudit } from "./audit";

// Once a V8 flag is set, Node no longer trusts its cache of its own modules. The bundler would drop bare imports.
void [
  require("node:child_process"),
  require("node:crypto"),
  require("node:module"),
  require("node:os"),
  require("node:path/posix"),
  require("node:perf_hooks"),
];
// Optimising the parser costs more than it saves, and so does optimising anything else in an ordinary audit.
setFlagsFromString("--liftoff-only --wasm-lazy-validation --no-turbofan --no-regexp-tier-up");
const LONG_AUDIT_MS = 300;
setTimeout(() => setFlagsFromString("--turbofan"), LONG_AUDIT_MS).unref();

// Node's own exit code for a crash is 1, which would read as a rejection.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(2);
});

const bundle = loadCompiled<{ runAudit: typeof runAudit }>(join(__dirname, "audit.cjs"), require);
void bundle.exports.runAudit(process.argv.slice(3)).then((exitCode) => {
  process.exitCode = exitCode;
  // V8 takes compiled code back only under the flags that it was saved with.
  setFlagsFromString("--no-turbofan");
  if (exitCode < 2) bundle.keepCode();
});
