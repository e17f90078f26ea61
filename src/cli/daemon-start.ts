import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { loadCompiled } from "../overseer/base/compiled-code";
import type { hosting } from "./host-bundle";

// Once a V8 flag is set, Node no longer trusts its cache of its own modules, so those that a start needs come first.
const NEEDED =
  "child_process crypto fs/promises http os path/posix readline stream/consumers timers/promises worker_threads";
for (const name of NEEDED.split(" ")) module.require(`node:${name}`);
// Optimising SQLite costs a host more time and memory than it saves, and so does optimising what only a start runs.
setFlagsFromString("--liftoff-only --wasm-lazy-validation --no-turbofan");

const bundle = loadCompiled<{ hosting: typeof hosting }>(join(__dirname, "host.cjs"), require, "daemon");
const { runCommand, runDaemon } = bundle.exports.hosting;
void runCommand((installation) => runDaemon(installation, onHosting));

function onHosting(): void {
  bundle.keepCode();
  // Until now the heap grew freely, since nearly all that a start makes is kept.
  setFlagsFromString("--turbofan --semi-space-growth-factor=1 --heap-growing-percent=50");
}
