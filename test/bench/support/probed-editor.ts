import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, run } from "../../../scripts/commands.mjs";
import { HostClient } from "../../../src/overseer/api/client";
import { startEditor } from "../../rig/editor";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";

const VSCE = [join(REPOSITORY, "node_modules/@vscode/vsce/vsce"), "package", "--no-dependencies", "--skip-license"];

async function packaged(name: string) {
  const vsix = join(scratchFolder(), `${name}.vsix`);
  await run(process.execPath, [...VSCE, "--allow-missing-repository", "--out", vsix], {
    cwd: join(__dirname, "extensions", name),
  });
  return vsix;
}

export type ProbedEditor = Awaited<ReturnType<typeof startProbedEditor>>;

/** The packaged extension on this home, beside an empty extension and the probe. With no home, only those two. */
export async function startProbedEditor(home?: string) {
  const [programs, folder] = [scratchFolder("programs"), scratchFolder("workspace")];
  const portFile = join(scratchFolder(), "port");
  const editor = await startEditor({
    vsix: [...(home ? [join(REPOSITORY, "overseer.vsix")] : []), await packaged("empty"), await packaged("probe")],
    env: { ...(home && { OVERSEER_HOME: home }), PROBE_PORT_FILE: portFile },
    path: [programs],
  });
  const window = await editor.openWindow(folder);
  const person = new HostClient(home, "person");
  async function probe(action: string, input = {}) {
    const address = `http://127.0.0.1:${readFileSync(portFile, "utf8")}/${action}`;
    return (await fetch(address, { method: "POST", body: JSON.stringify(input) })).json();
  }
  async function isReady() {
    if (home) await window.statusBarItem("inbox").filter({ hasText: /\d/ }).waitFor({ timeout: 90_000 });
    await eventually(() => probe("setBadge", { text: "0" }), 60_000);
  }
  await isReady();
  return { editor, window, home, programs, person, probe, isReady };
}
