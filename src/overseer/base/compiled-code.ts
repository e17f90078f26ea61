import { isAscii } from "node:buffer";
import { hash } from "node:crypto";
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";

const CHECKSUM_BYTES = 20;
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
  const script = new Script(source, { filename: bundle, cachedData: readIfWhole(cache) });
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, require, bundle, dirname(bundle));
  return {
    exports: loaded.exports,
    keepCode: () => void (script.cachedDataRejected !== false && save(script, cache)),
  };
}

/** V8 does not check what it is given, and one damaged byte can abort the process. */
function readIfWhole(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const code = bytes.subarray(0, -CHECKSUM_BYTES);
    return checksumOf(code).equals(bytes.subarray(-CHECKSUM_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

const checksumOf = (code: Buffer) => hash("sha1", code, "buffer");

function save(script: Script, cache: string): void {
  const partial = `${cache}.${process.pid}`;
  try {
    // An empty file first, so that a read-only installation does not pay for compiling.
    writeFileSync(partial, "");
    const code = script.createCachedData();
    writeFileSync(partial, Buffer.concat([code, checksumOf(code)]));
    renameSync(partial, cache);
  } catch {
    rmSync(partial, { force: true });
  }
}
