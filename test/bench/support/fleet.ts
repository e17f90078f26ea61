import { spawn } from "node:child_process";
import { cpSync, linkSync, lstatSync } from "node:fs";
import { systemClock } from "../../../src/overseer/base/clock";
import { homePaths } from "../../../src/overseer/base/home";
import { startOfChild } from "../../../src/overseer/base/process-table";
import { MIGRATIONS } from "../../../src/overseer/host/migrations";
import { Cards } from "../../../src/overseer/inbox/cards";
import { Ledger } from "../../../src/overseer/ledger/ledger";
import { Sessions } from "../../../src/overseer/sessions/sessions";
import { ArchiveFiles } from "../../../src/overseer/store/archive-files";
import { ArchivedTable } from "../../../src/overseer/store/archived-table";
import { systemDisk } from "../../../src/overseer/store/disk";
import { openStore } from "../../../src/overseer/store/open-store";
import type { Store } from "../../../src/overseer/store/store";
import { scratchFolder } from "../../support/scratch";
import type { Figure } from "./figure";
import { startDaemon } from "./servers";

const USUAL = { sessions: 20, cards: 1000, ledgerRows: 100_000 };
const KEPT_LEDGER_ROWS = 2000;
const ROWS_A_FILE = 500;
const TOPICS = ["checkout", "search index", "login page", "invoice export", "rate limiter", "release notes", "cache"];

export type Scale = 1 | 10;

const seeded = new Map<Scale, Promise<Awaited<ReturnType<typeof seed>>>>();

/** A stopped home of its own, at the usual size or ten times that. `pids` are its terminal agents, which are alive. */
export async function fleetHome(scale: Scale) {
  if (!seeded.has(scale)) seeded.set(scale, seed(scale));
  const { home, ...rest } = await seeded.get(scale);
  return { home: copyOf(home), ...rest };
}

/** Archive files never change, so copies share them. */
export function copyOf(home: string): string {
  const copy = scratchFolder("home");
  function filter(from: string, to: string): boolean {
    if (!from.endsWith(".rows")) return !lstatSync(from).isSocket();
    linkSync(from, to);
    return false;
  }
  cpSync(home, copy, { recursive: true, filter });
  return copy;
}

/** The figure at ten times the size, which may be at most double. */
export function tenfold({ name, unit, value: usual }: Figure, value: number): Figure {
  return {
    name: `${name}, at ten times`,
    unit,
    value,
    baseline: { name: "usual", value: usual },
    target: { times: 2 },
  };
}

export const alertNumber = (number: number) => ({
  title: `The ${TOPICS[number % TOPICS.length]} tests failed in run ${number}`,
  body: `Two of 140 tests failed after the last change. The first is "keeps the order of items", at line ${number}.`,
});

async function seed(scale: Scale) {
  const home = scratchFolder("seed");
  const project = scratchFolder("project");
  const disk = { ...systemDisk, sync() {}, syncFolder() {} };
  const store = await openStore({
    ...{ folder: homePaths(home).store, migrations: MIGRATIONS, disk, clock: systemClock },
    log: (_level, message) => console.error(message),
  });
  // Each ends when this process does, and its input with it.
  const pids = Array.from(
    { length: USUAL.sessions * scale },
    () => spawn("cat", { stdio: ["pipe", "ignore", "ignore"] }).pid,
  );
  const sessions = pids.map((pid, at) =>
    new Sessions(store, systemClock).ensure({
      ...{ origin: "terminal", cli: "claude", name: `claude ${at + 1}`, state: "idle", knownBy: "hook", project },
      ...{ pid, processStartedAt: startOfChild(pid), key: `${pid} ${startOfChild(pid)}` },
      subject: `Fix the ${TOPICS[at % TOPICS.length]}, and add a test for the case in report ${4100 + at}`,
    }),
  );
  const ledger = new Ledger(store, systemClock);
  const cards = new Cards(store, systemClock, ledger, () => ({}));
  store.transaction(() => {
    for (let number = 0; number < USUAL.cards * scale; number++) {
      const { id, name } = sessions[number % sessions.length];
      cards.raise({ kind: "alert", topic: "alert", ...alertNumber(number), source: name, sessionId: id, project });
    }
    for (let row = USUAL.cards * scale; row < KEPT_LEDGER_ROWS; row++)
      ledger.record({ actor: "person", action: "card.dismissed", summary: alertNumber(row).title });
  });
  archiveLedger(
    store,
    new ArchiveFiles({ ...disk, list: () => [] }, homePaths(home).archive("ledger"), undefined),
    USUAL.ledgerRows * scale,
  );
  await store.close();
  // The host then does whatever it does once for a new home.
  await (await startDaemon(home)).stop();
  return { home, project, pids };
}

/** Writes the files directly, since a million rows would take minutes to pass through the database. */
function archiveLedger(store: Store, files: ArchiveFiles, totalRows: number): void {
  const table = new ArchivedTable(store, "ledger");
  const samples = table.select("ORDER BY seq LIMIT ?", [ROWS_A_FILE]);
  const archivedRows = totalRows - KEPT_LEDGER_ROWS;
  for (let seq = 0; seq < archivedRows; ) files.add(samples.map((row) => ({ ...row, seq: ++seq })));
  store.run("DELETE FROM ledger WHERE seq NOT IN (SELECT seq FROM ledger ORDER BY seq DESC LIMIT ?)", [
    KEPT_LEDGER_ROWS,
  ]);
  store.run("UPDATE ledger SET seq = seq + ?", [archivedRows]);
  table.reserveUpTo(2 * totalRows);
}
