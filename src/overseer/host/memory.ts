import type { Agents } from "../agents/agents";
import { AgentsMemoryAccess } from "../agents/memory-access";
import type { Notes } from "../agents/notes";
import { NotesChanges } from "../agents/notes-changes";
import type { Watchers } from "../agents/watchers";
import type { Changes } from "../api/changes";
import type { Clock } from "../base/clock";
import { homePaths } from "../base/home";
import type { Log } from "../base/log";
import { earliest } from "../base/reconcile";
import { scrubSecrets } from "../base/secrets";
import type { Cards } from "../inbox/cards";
import type { Ledger } from "../ledger/ledger";
import { settleConfirmations } from "../memory/confirmations";
import { MemoryHealth } from "../memory/health";
import { Hearing } from "../memory/hearing";
import { HookDeliveries } from "../memory/hook-deliveries";
import { ImportOffers } from "../memory/import-offers";
import { historyRow, itemRow } from "../memory/item";
import { MemoryItems } from "../memory/items";
import { MemoryProgress } from "../memory/progress";
import { Reminders } from "../memory/reminders";
import { MemoryUpkeep } from "../memory/upkeep";
import { PersonsWords, wordsRow } from "../memory/words";
import { FromNowOn } from "../overseers/from-now-on";
import type { Deliveries } from "../sessions/deliveries";
import type { Message } from "../sessions/messages";
import type { Preambles } from "../sessions/preamble";
import { isWorker, type Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import { Archive } from "../store/archive";
import type { Disk } from "../store/disk";
import type { Store } from "../store/store";

interface Needs {
  home: string;
  env: NodeJS.ProcessEnv;
  store: Store;
  disk: Disk;
  clock: Clock;
  log: Log;
  changes: Changes;
  ledger: Ledger;
  settings: Settings;
  cards: Cards;
  sessions: Sessions;
  deliveries: Deliveries;
  messageArchive: Archive<Message>;
  agents: Agents;
  watchers: Watchers;
  notes: Notes;
  isOutsider(session: Session): boolean;
  isCopy(session: Session): boolean;
  leadsOver(agentId: string): string[];
}

export function wireMemory(needs: Needs) {
  const records = wireRecords(needs);
  const memoryAccess = new AgentsMemoryAccess({ ...needs, ...records, folderOf: homePaths(needs.home).agent });
  const base = { ...needs, ...records, memoryAccess };
  const memoryHealth = new MemoryHealth(base);
  const hearing = new Hearing(base);
  const reminders = new Reminders({ ...base, memoryHealth });
  const notesChanges = new NotesChanges(needs.notes);
  const preambles: Preambles = {
    async preambleFor(session, moment) {
      const notes = await notesChanges.preambleFor(session);
      hearing.reconcile();
      const memory = reminders.preambleFor(session, moment);
      const text = [notes.text, memory.text].filter(Boolean).join("\n\n");
      return {
        // The person's words are kept exactly, and a worker may run at another vendor than the agent that heard them.
        text: isWorker(session) ? await scrubSecrets(text) : text,
        accept() {
          notes.accept();
          memory.accept();
          needs.changes.announce(["memory-receipts"]);
        },
      };
    },
    noteLoss(session, loss) {
      notesChanges.noteLoss(session, loss);
      reminders.noteLoss(session, loss);
    },
  };
  const hookDeliveries = new HookDeliveries({ ...base, reminders, hearing });
  const upkeep = new MemoryUpkeep({ ...base, reminders });
  const importOffers = new ImportOffers(base);
  return {
    ...records,
    ...{ memoryAccess, memoryHealth, hearing, reminders, notesChanges, preambles },
    hookDeliveries,
    async reconcileMemory() {
      hearing.reconcile();
      hookDeliveries.forgetEnded();
      settleConfirmations(base);
      await importOffers.reconcile();
      const dueAt = earliest([records.memoryItems.reconcile(), memoryHealth.reconcile()]);
      await upkeep.reconcile();
      return dueAt;
    },
    fromNowOn: new FromNowOn(base),
  };
}

function wireRecords(needs: Needs) {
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
