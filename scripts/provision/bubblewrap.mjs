import { dirname, join } from "node:path";
import { findOnPath, run } from "../commands.mjs";
import { installWithApt } from "./apt.mjs";
import { cached } from "./cache.mjs";

const VERSION = "0.11.1";

/** Resolves to the folders to put on PATH so that agents can be sandboxed. Only Linux needs one. */
export async function provisionBubblewrap() {
  if (process.platform !== "linux") return [];
  const found = findOnPath("bwrap");
  if (found) return [dirname(found)];

  const reasons = [];
  for (const install of [installFromConda, () => installWithApt("bubblewrap", "bwrap")]) {
    try {
      return [dirname(await install())];
    } catch (error) {
      reasons.push(error.message);
    }
  }
  throw new Error(`There is no bwrap on PATH. Install your system's bubblewrap package.\n${reasons.join("\n")}`);
}

async function installFromConda() {
  const folder = await cached(`bubblewrap-${VERSION}`, async (folder) => {
    const micromamba = findOnPath("micromamba");
    if (!micromamba) throw new Error("Installing it from conda-forge needs micromamba.");
    const source = ["--override-channels", "--channel", "conda-forge", `bubblewrap=${VERSION}`];
    await run(micromamba, ["create", "--yes", "--prefix", join(folder, "conda"), ...source]);
  });
  return join(folder, "conda", "bin", "bwrap");
}
