import { agentKindColumns, agentTables, peerColumns } from "../agents/agents";
import { moveTables } from "../agents/assignments";
import { pairTables } from "../agents/peer-messages";
import { serverTables } from "../agents/servers/catalog";
import { shellWatchTables } from "../agents/waking/watches";
import { requestTables } from "../api/request-keys";
import { crewTables } from "../crews/crew";
import { domainTables } from "../crews/domains";
import { crewLogTables } from "../crews/log";
import { reviewTables } from "../crews/reviews/records";
import { crewTaskTables } from "../crews/tasks";
import { absenceTables } from "../inbox/absences";
import { approvalTables } from "../inbox/approvals";
import { askingColumns, cardTables, handOffColumns, screeningColumns, triageColumns } from "../inbox/card";
import { interruptTables } from "../inbox/interrupts";
import { judgmentTables } from "../inbox/judgments";
import { ledgerTables } from "../ledger/ledger";
import { savedTables } from "../ledger/saved";
import { hearingTables } from "../memory/hearing";
import { offerTables } from "../memory/import-offers";
import { itemTables } from "../memory/item";
import { progressTables } from "../memory/progress";
import { wordsTables } from "../memory/words";
import { checkInTables } from "../overseers/check-ins/records";
import { wakeTables } from "../schedules/wakes";
import { scribeTables } from "../scribe/records";
import { deliveryTables, pausingColumns } from "../sessions/deliveries";
import { streakTables } from "../sessions/failures";
import { conversationColumns, messageTables, routineColumns } from "../sessions/messages";
import { backgroundColumns, runTables } from "../sessions/run-processes";
import { restColumns, sessionTables, statusColumns, verdictColumns, watcherColumns } from "../sessions/session";
import { stateSpanTables } from "../sessions/state-spans";
import { settingsTables } from "../settings/settings";
import { pauseTables } from "../spend/spending";
import { payerColumns, usageTables } from "../spend/usage";
import type { Migration } from "../store/store";
import { guessTables } from "../terminals/screen/guesses";
import { statusFolderTables } from "../terminals/status-files";
import { waitColumns, waitTables } from "../terminals/waits";
import { collisionTables } from "../verdicts/collisions/records";
import { projectAuditTables } from "../verdicts/projects";
import { watchTables } from "../verdicts/watches";
import { pagerColumns } from "../windows/pager";
import { workerTables } from "../workers/worker";
import { worktreeSettingTables } from "../workers/worktrees/project-settings";
import { worktreeTables } from "../workers/worktrees/worktrees";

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
    ...verdictColumns,
    ...watchTables,
    ...projectAuditTables,
    ...waitColumns,
    ...guessTables,
    ...statusFolderTables,
    ...screeningColumns,
    ...judgmentTables,
    ...interruptTables,
    ...wakeTables,
    ...itemTables,
    ...wordsTables,
    ...progressTables,
    ...hearingTables,
    ...offerTables,
    ...checkInTables,
    ...reviewTables,
    ...peerColumns,
    ...collisionTables,
    ...restColumns,
    ...askingColumns,
    ...conversationColumns,
    ...statusColumns,
    ...pausingColumns,
    ...pairTables,
    ...shellWatchTables,
    ...backgroundColumns,
    ...serverTables,
    ...routineColumns,
    ...payerColumns,
    ...pauseTables,
    ...moveTables,
    ...approvalTables,
    ...handOffColumns,
    ...workerTables,
    ...worktreeTables,
    ...worktreeSettingTables,
    ...scribeTables,
    ...crewTables,
    ...crewTaskTables,
    ...crewLogTables,
    ...domainTables,
    ...pagerColumns,
    ...stateSpanTables,
    ...savedTables,
    ...triageColumns,
    ...absenceTables,
  ],
];
