import { agentKindColumns, agentTables } from "../agents/agents";
import { requestTables } from "../api/dispatcher";
import { cardTables } from "../inbox/card";
import { ledgerTables } from "../ledger/ledger";
import { deliveryTables } from "../sessions/deliveries";
import { streakTables } from "../sessions/failures";
import { messageTables } from "../sessions/messages";
import { runTables } from "../sessions/run-processes";
import { sessionTables, watcherColumns } from "../sessions/session";
import { settingsTables } from "../settings/settings";
import { usageTables } from "../spend/usage";
import type { Migration } from "../store/store";
import { waitTables } from "../terminals/waits";

/** Entry N takes a store to format N + 1. A released entry never changes, nor do the tables that it names: add another. */
export const MIGRATIONS: readonly Migration[] = [
  [
    ...ledgerTables,
    ...settingsTables,
    ...cardTables,
    ...sessionTables,
    ...deliveryTables,
    ...messageTables,
    ...runTables,
    ...streakTables,
    ...usageTables,
    ...waitTables,
    ...agentTables,
    ...requestTables,
  ],
  [
    // Format 2
    ...agentKindColumns,
    ...watcherColumns,
  ],
];
