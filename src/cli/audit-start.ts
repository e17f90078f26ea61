// Agents run the audit after every piece of work, so it has a bundle of its own, and this starts it from compiled code.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import type { runAudit } from "./audit";

// Once a V8 flag is set, Node no longer trusts its cache of its own modules. The bundler would drop bare imports.
void [
  require("node:child_process"),
  require("node:module"),
  require("node:os"),
  require("node:path/posix"),
  require("node:perf_hooks"),
];
// Optimising the parser, or anything that has not run for long, costs more than it saves in an ordinary audit.
setFlagsFromString("--liftoff-only --interrupt-budget=4000000 --no-regexp-tier-up");

// Node's own exit code for a crash is 1, which would read as a rejection.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(2);
});

const bundle = join(__dirname, "audit.cjs");
// Beside the bundle, where only those who could change the bundle can change it.
const cache = `${bundle}.${process.versions.v8}-${process.arch}-${Math.round(statSync(bundle).mtimeMs)}.cache`;

function cachedCode(): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    return undefined;
  }
}

function keepCode(script: Script): void {
  const partial = `${cache}.${process.pid}`;
  try {
    // An empty file first, so that a read-only installation does not pay for compiling.
    writeFileSync(partial, "");
    writeFileSync(partial, script.createCachedData(), { flush: true });
    renameSync(partial, cache);
  } catch {
    rmSync(partial, { force: true });
  }
}

const source = `(function (module, require, __filename, __dirname) {${readFileSync(bundle, "utf8")}\n})`;
const script = new Script(source, { filename: bundle, cachedData: cachedCode() });
const loaded = { exports: {} as { runAudit: typeof runAudit } };
script.runInThisContext()(loaded, require, bundle, __dirname);

void loaded.exports.runAudit(process.argv.slice(3)).then((exitCode) => {
  process.exitCode = exitCode;
  if (script.cachedDataRejected !== false && exitCode < 2) keepCode(script);
});
