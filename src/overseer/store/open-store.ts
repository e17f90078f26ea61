import { join } from "node:path";
import type { Clock } from "../base/clock";
import type { Log } from "../base/log";
import type { Disk } from "./disk";
import { DurableDatabase } from "./durable-database";
import { JournalledStore } from "./journalled-store";
import { type Loaded, load, type Source } from "./load";
import { loadSqlite, MemoryDatabase } from "./memory-database";
import { migrate } from "./migrate";
import { forgetRecovery, recover } from "./recovery";
import type { Reserve } from "./reserve";
import { PREVIOUS_SNAPSHOT_NAME, readSnapshot } from "./snapshot-file";
import { diskError } from "./storage-errors";
import type { Migration, Store } from "./store";
import { holdsNoStore, StoreFolder } from "./store-folder";

export interface OpenStore extends Store {
  /** What to tell the person about damage that was repaired. Every opening reports it until it is acknowledged. */
  readonly recovery: string | undefined;
  /** Why the last write was refused, until one succeeds without the reserve. */
  readonly refusal: string | undefined;
  /** Call it after committing the card that tells them. It waits for `durable`, and rejects only when that does. */
  acknowledgeRecovery(): Promise<void>;
  /** Saves what is committed and writes a snapshot. A disk failure is logged and not thrown. */
  close(): Promise<void>;
}

export interface StoreOptions {
  readonly folder: string;
  readonly migrations: readonly Migration[];
  readonly disk: Disk;
  readonly clock: Clock;
  readonly log: Log;
  readonly reserve?: Reserve;
}

/** The caller must hold the host's lock: a store has one writer. */
export async function openStore(options: StoreOptions): Promise<OpenStore> {
  const { folder, migrations, disk } = options;
  const source: Source = { sqlite: await loadSqlite(), disk, folder, format: migrations.length };
  try {
    if (holdsNoStore(disk, folder)) create(source, migrations);
    return open(source, options);
  } catch (error) {
    throw diskError("The store cannot be opened", folder, error);
  }
}

function create(source: Source, migrations: readonly Migration[]): void {
  const database = new MemoryDatabase(source.sqlite);
  try {
    migrate(database, migrations, source.folder);
    source.disk.makeFolder(source.folder);
    const position = { number: 0, journal: 1, journalSizeBytes: 0 };
    new StoreFolder(source, { position, snapshot: "missing", journalBytes: new Uint8Array() }).snapshot(database);
  } finally {
    database.close();
  }
}

function open(source: Source, options: StoreOptions): OpenStore {
  const loaded = load(source);
  try {
    // Every reason to refuse the store comes before the first write.
    const migration = migrate(loaded.database, options.migrations, options.folder);
    const recovery = recover(options.disk, options.folder, loaded);
    if (recovery) options.log("warn", recovery);
    const database = new DurableDatabase(loaded.database, new StoreFolder(source, loaded), options);
    if (migration.length > 0) database.save([migration]);
    if (migration.length === 0 && !recovery && canGoOn(source, loaded)) database.settle();
    else database.checkpoint();
    return new RecoveringStore(database, options, recovery);
  } catch (error) {
    loaded.database.close();
    throw error;
  }
}

/** After a mere crash the journal goes on, and the first answer need not wait for a snapshot. */
function canGoOn({ disk, folder }: Source, { snapshot, position }: Loaded): boolean {
  if (snapshot === position.number) return true;
  return (
    snapshot === position.journal - 1 && typeof readSnapshot(disk, join(folder, PREVIOUS_SNAPSHOT_NAME)) === "object"
  );
}

class RecoveringStore extends JournalledStore implements OpenStore {
  constructor(
    database: DurableDatabase,
    private readonly options: StoreOptions,
    public recovery: string | undefined,
  ) {
    super(database, options.log);
  }

  get refusal(): string | undefined {
    return this.database.refusal;
  }

  async acknowledgeRecovery(): Promise<void> {
    if (this.recovery === undefined) return;
    await this.durable();
    this.recovery = undefined;
    const { disk, folder, log } = this.options;
    try {
      forgetRecovery(disk, folder);
    } catch (error) {
      log("warn", diskError("The recovery notice was not cleared, and may show again", folder, error).message);
    }
  }
}
