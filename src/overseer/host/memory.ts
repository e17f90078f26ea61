import type { Clock } from "../base/clock";
import { homePaths } from "../base/home";
import type { Log } from "../base/log";
import type { Ledger } from "../ledger/ledger";
import { historyRow, itemRow } from "../memory/item";
import { MemoryItems } from "../memory/items";
import { MemoryProgress } from "../memory/progress";
import { PersonsWords, wordsRow } from "../memory/words";
import { Archive } from "../store/archive";
import type { Disk } from "../store/disk";
import type { Store } from "../store/store";

interface Needs {
  home: string;
  store: Store;
  disk: Disk;
  clock: Clock;
  log: Log;
  ledger: Ledger;
}

export function wireMemory(needs: Needs) {
  const { home, store, disk, log } = needs;
  const archived = (table: string) => ({ store, disk, log, table, folder: homePaths(home).archive(table) });
  const wordsArchive = new Archive({ ...archived("memory_words"), row: wordsRow });
  return {
    wordsArchive,
    itemArchive: new Archive({ ...archived("memory_items"), row: itemRow }),
    historyArchive: new Archive({ ...archived("memory_history"), row: historyRow }),
    memoryItems: new MemoryItems(needs),
    memoryProgress: new MemoryProgress(store),
    personsWords: new PersonsWords({ store, wordsArchive }),
  };
}
