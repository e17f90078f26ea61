import type { Changes } from "../api/changes";
import type { Clock } from "../base/clock";
import { homePaths } from "../base/home";
import type { Log } from "../base/log";
import { Absences } from "../inbox/absences";
import { cardRow, type Screen } from "../inbox/card";
import { Cards } from "../inbox/cards";
import { Deferrals } from "../inbox/deferrals";
import { Holds } from "../inbox/holds";
import { Ledger, ledgerRow } from "../ledger/ledger";
import { Deliveries } from "../sessions/deliveries";
import { Messages, messageRow } from "../sessions/messages";
import type { RunSurroundings } from "../sessions/run";
import { Sessions } from "../sessions/sessions";
import { Settings } from "../settings/settings";
import { usageRow } from "../spend/usage";
import { Archive } from "../store/archive";
import type { Disk } from "../store/disk";
import type { Store } from "../store/store";
import { Transcripts } from "../store/transcripts";
import { Windows } from "../windows/windows";

export interface Ground extends Pick<RunSurroundings, "env" | "mcpFor"> {
  home: string;
  cliPath: string;
  kind: "window" | "daemon";
  mayReflect: boolean;
  loadPerCore(): number;
  store: Store;
  disk: Disk;
  clock: Clock;
  log: Log;
  changes: Changes;
}

export type Records = ReturnType<typeof wireRecords>;

/** The features that only keep records, and decide nothing for each other. */
export function wireRecords(ground: Ground, screen: Screen) {
  const { home, store, disk, clock, log, changes } = ground;
  const paths = homePaths(home);
  const archived = (table: string) => ({ store, disk, log, table, folder: paths.archive(table) });
  const ledger = new Ledger(store, clock);
  const cards = new Cards(store, clock, ledger, screen);
  const sessions = new Sessions(store, clock);
  const deliveries = new Deliveries(store, clock);
  return {
    ...ground,
    ledger,
    cards,
    sessions,
    deliveries,
    settings: new Settings(store),
    holds: new Holds(store, clock, cards),
    deferrals: new Deferrals({ store, clock, cards }),
    absences: new Absences({ store, clock }),
    windows: new Windows(() => changes.announce(["windows"])),
    messages: new Messages({ store, clock, sessions, deliveries }),
    transcripts: new Transcripts({ disk, clock, log, folder: paths.transcripts }),
    ledgerArchive: new Archive({ ...archived("ledger"), row: ledgerRow }),
    cardArchive: new Archive({ ...archived("cards"), row: cardRow }),
    usageArchive: new Archive({ ...archived("usage"), row: usageRow }),
    messageArchive: new Archive({ ...archived("messages"), row: messageRow }),
  };
}
