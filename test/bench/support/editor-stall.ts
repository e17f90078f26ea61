import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { homePaths } from "../../../src/overseer/base/home";
import { SNAPSHOT_NAME } from "../../../src/overseer/store/snapshot-file";
import { eventually } from "../../support/eventually";
import { gitRepository } from "../../support/git-repository";
import type { Figure } from "./figure";
import { alertNumber } from "./fleet";
import type { ProbedEditor } from "./probed-editor";

const TERMINALS = 20;
const BYTES_A_SECOND = 1e6;
const PRINTS_A_SECOND = 10;
const LEAST_MS = 10_000;

const LINE = "\x1b[32mok\x1b[0m compiling a module of the shop, and writing what it made to the build folder\n";
const LINES_A_PRINT = Math.ceil(BYTES_A_SECOND / TERMINALS / PRINTS_A_SECOND / LINE.length);
const PRINTER = `#!${process.execPath}
const text = ${JSON.stringify(LINE)}.repeat(${LINES_A_PRINT});
setInterval(() => process.stdout.write(text), ${1000 / PRINTS_A_SECOND});
`;

/** The baseline prints as much from a program that is no agent, so that Overseer reads nothing. */
export async function stall({ home, programs, person, probe }: ProbedEditor): Promise<Figure[]> {
  for (const name of ["printer", "codex"]) writeFileSync(join(programs, name), PRINTER, { mode: 0o755 });
  const files = (value: number) =>
    Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`f${at}.ts`, `export const a${at} = ${value};\n`]));
  const repository = gitRepository(files(1));
  repository.write(files(2));
  const snapshot = join(homePaths(home).store, SNAPSHOT_NAME);
  await probe("openTerminals", { count: TERMINALS });

  async function timed(line: string, work: () => Promise<unknown>) {
    await probe("runInTerminals", { line });
    await delay(LEAST_MS / 2);
    await probe("startTiming");
    await Promise.all([work(), delay(LEAST_MS)]);
    const delays = await probe("stopTiming");
    await probe("interruptTerminals");
    await delay(LEAST_MS / 2);
    return delays;
  }
  const bare = await timed("printer", async () => {});
  const ours = await timed("codex", async () => {
    await eventually(async () => {
      const { items } = await person.call("sessions.list", { limit: 100 });
      assert.equal(items.filter(({ name }) => name.startsWith("codex")).length, TERMINALS);
    });
    await person.call("audits.run", { folder: repository.root });
    for (const { mtimeMs } = statSync(snapshot); statSync(snapshot).mtimeMs === mtimeMs; )
      await person.call("inbox.alert", { ...alertNumber(0), key: "one" });
  });
  await probe("closeTerminals");
  const baseline = (value: number) => ({ name: "the same output, unwatched", value });
  return [
    {
      name: "Stall of the extension host, p99",
      unit: "ms",
      value: ours.p99Ms,
      baseline: baseline(bare.p99Ms),
      target: { atMost: 16 },
    },
    {
      name: "Stall of the extension host, longest",
      unit: "ms",
      value: ours.longestMs,
      baseline: baseline(bare.longestMs),
    },
  ];
}
