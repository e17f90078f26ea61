import { messageOf, OverseerError } from "../base/errors";
import type { Change } from "./journal-file";
import type { MemoryDatabase } from "./memory-database";
import type { Migration } from "./store";

/**
 * Applies the missing migrations in memory, and returns them as one transaction for the journal.
 * They are journalled because the previous snapshot, in the old format, must still lead to the present.
 */
export function migrate(database: MemoryDatabase, migrations: readonly Migration[], folder: string): Change[] {
  const from = database.format;
  const changes: Change[] = [];
  for (const [index, migration] of migrations.slice(from).entries()) {
    const format = from + index + 1;
    const statements = [...migration, `PRAGMA user_version = ${format}`];
    try {
      // The same savepoint as in a replay, so that what cannot run in a transaction fails now.
      database.atomically(() => {
        for (const sql of statements) database.script(sql);
      });
    } catch (cause) {
      throw new OverseerError(
        "storage",
        `The store in ${folder} could not be brought to format ${format}: ${messageOf(cause)}. Nothing was changed. Go back to the version of Overseer that you used before, and report this.`,
        { cause },
      );
    }
    changes.push(...statements.map((sql): Change => [sql]));
  }
  return changes;
}
