import { isAscii } from "node:buffer";
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";

const OPENING = Buffer.from("(function (module, require, __filename, __dirname) {");
const CLOSING = Buffer.from("\n})");

export interface Compiled<Exports> {
  exports: Exports;
  /** Saves all that V8 has compiled so far, unless this start came from such a save. */
  keepCode(): void;
}

/**
 * Runs a CommonJS bundle from the code that an earlier start compiled, since parsing is most of a start.
 * V8 takes only code that was compiled under the same flags, so a bundle that runs under two sets names a `variant`.
 */
export function loadCompiled<Exports>(
  bundle: string,
  require: (name: string) => unknown,
  variant = "plain",
): Compiled<Exports> {
  // V8 compares only the source's length, and archives give every version the same mtime. Nothing can set a ctime.
  const edition = [process.versions.v8, process.arch, variant, Math.round(statSync(bundle).ctimeMs)].join("-");
  // Beside the bundle, where only those who could change the bundle can change it.
  const cache = `${bundle}.${edition}.cache`;
  const bytes = Buffer.concat([OPENING, readFileSync(bundle), CLOSING]);
  // Node keeps a long Latin-1 text outside the heap, and has nothing to decode.
  const source = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(source, { filename: bundle, cachedData: readIfAble(cache) });
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, require, bundle, dirname(bundle));
  return {
    exports: loaded.exports,
    keepCode: () => void (script.cachedDataRejected !== false && save(script, cache)),
  };
}

function readIfAble(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function save(script: Script, cache: string): void {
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
