import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DAY_MS } from "../../overseer/base/clock";
import { homePaths } from "../../overseer/base/home";

/** Long enough for a half-written message. Sending one copies its files into the agent's folder. */
const KEPT_MS = 7 * DAY_MS;
const NAME_LENGTH = 60;

/** Gives a pasted or dropped file a path in the home, so that it can be attached like any other. */
export async function keepPasted(home: string, name: string, bytes: Uint8Array): Promise<string> {
  const { pasted } = homePaths(home);
  await mkdir(pasted, { recursive: true, mode: 0o700 });
  for (const old of await readdir(pasted)) {
    const found = await stat(join(pasted, old)).catch(() => undefined);
    if (found && found.mtimeMs < Date.now() - KEPT_MS) await rm(join(pasted, old), { recursive: true, force: true });
  }
  const plainName = [...name.replace(/[\p{Cc}<>:"/\\|?*]/gu, "-")]
    .slice(-NAME_LENGTH)
    .join("")
    .replace(/[. ]+$/, "");
  const path = join(await mkdtemp(join(pasted, "file-")), plainName || "pasted");
  await writeFile(path, bytes, { mode: 0o600 });
  return path;
}
