import type { z } from "zod";
import { assignmentOperations } from "../agents/assignment-operations";
import { diagnosisOperations } from "../agents/diagnosis/operations";
import { disclosureOperations } from "../agents/disclosure";
import { keepingOperations } from "../agents/keeping-operations";
import { modelOperations } from "../agents/models";
import { notesOperations } from "../agents/notes-operations";
import { agentOperations } from "../agents/operations";
import { messageTool } from "../agents/peer-messages";
import { rosterOperations } from "../agents/roster-operations";
import { sentMessageOperations } from "../agents/sent-messages";
import { serverOperations } from "../agents/servers/operations";
import { skillOperations } from "../agents/skills/operations";
import { standingOperations } from "../agents/standing-operations";
import { wakingOperations } from "../agents/waking/operations";
import { boardOperations } from "../board/operations";
import { branchesOf } from "../board/rows";
import { ledgerLookups } from "../board/scope";
import { spendingOperations } from "../board/spending";
import { copyOperations } from "../crews/copies/operations";
import { leadTools } from "../crews/lead-tools";
import { crewLogOperations } from "../crews/log-operations";
import { verdictTool } from "../crews/missions/acceptance";
import { crewOperations } from "../crews/operations";
import { reviewOperations } from "../crews/reviews/operations";
import { outsideMissions } from "../crews/spawn-guard";
import { crewStartOperations } from "../crews/start-operations";
import { crewTaskOperations } from "../crews/task-operations";
import { awayOperations } from "../inbox/away-operations";
import { deferralOperations } from "../inbox/deferral-operations";
import { listingOperations } from "../inbox/listing-operations";
import { inboxOperations } from "../inbox/operations";
import { practiceOperations } from "../inbox/practice";
import { ledgerOperations } from "../ledger/operations";
import { memoryOperations } from "../memory/operations";
import { memoryTools } from "../memory/tools";
import { briefTool } from "../overseers/check-ins/brief";
import { checkInOperations } from "../overseers/check-ins/operations";
import { checkInTools } from "../overseers/check-ins/tools";
import { correctionOperations } from "../overseers/corrections";
import { judgeTool } from "../overseers/judging";
import { overseerTools } from "../overseers/tools";
import { scribeTools } from "../scribe/tools";
import { cancelTool } from "../sessions/cancelling";
import { editorModelOperations } from "../sessions/editor/operations";
import { sessionOperations } from "../sessions/operations";
import { sendTool } from "../sessions/sending";
import { sessionTools } from "../sessions/tools";
import { settingsOperations } from "../settings/operations";
import { typedSettingOperations } from "../settings/typed-operations";
import { taskOperations } from "../tasks/operations";
import { terminalOperations } from "../terminals/operations";
import { screenOperations } from "../terminals/screen/operations";
import { unwatchedOperations } from "../terminals/unwatched";
import { collisionOperations } from "../verdicts/collisions/operations";
import { auditOperations } from "../verdicts/operations";
import { auditSettingOperations } from "../verdicts/setting-operations";
import { doNotDisturbOperations } from "../windows/do-not-disturb";
import { windowOperations } from "../windows/operations";
import { pagerOperations } from "../windows/pager-operations";
import { workerOperations } from "../workers/operations";
import { parentTools } from "../workers/parent-tools";
import { spawnTool } from "../workers/spawn-tool";
import { workerTools } from "../workers/tools";
import { worktreeSettingOperations } from "../workers/worktrees/project-settings";
import { hostOperations } from "./host-operations";
import { AGENTS, CARDS, SESSIONS, withinSight } from "./sight";

type NeedsOf<Build extends (needs: never) => unknown> = Parameters<Build>[0];

export type OperationNeeds = NeedsOf<typeof hostOperations> &
  Omit<NeedsOf<typeof ledgerOperations>, keyof ReturnType<typeof ledgerLookups>> &
  NeedsOf<typeof boardOperations> &
  NeedsOf<typeof spendingOperations> &
  NeedsOf<typeof settingsOperations> &
  Omit<NeedsOf<typeof listingOperations>, "branchesOf"> &
  NeedsOf<typeof inboxOperations> &
  NeedsOf<typeof deferralOperations> &
  NeedsOf<typeof awayOperations> &
  NeedsOf<typeof windowOperations> &
  NeedsOf<typeof pagerOperations> &
  NeedsOf<typeof diagnosisOperations> &
  NeedsOf<typeof sessionOperations> &
  NeedsOf<typeof sessionTools> &
  NeedsOf<typeof sendTool> &
  NeedsOf<typeof cancelTool> &
  NeedsOf<typeof messageTool> &
  NeedsOf<typeof wakingOperations> &
  NeedsOf<typeof skillOperations> &
  NeedsOf<typeof standingOperations> &
  NeedsOf<typeof editorModelOperations> &
  NeedsOf<typeof terminalOperations> &
  NeedsOf<typeof screenOperations> &
  NeedsOf<typeof unwatchedOperations> &
  NeedsOf<typeof taskOperations> &
  NeedsOf<typeof auditOperations> &
  NeedsOf<typeof briefTool> &
  NeedsOf<typeof checkInTools> &
  NeedsOf<typeof checkInOperations> &
  NeedsOf<typeof reviewOperations> &
  NeedsOf<typeof copyOperations> &
  NeedsOf<typeof collisionOperations> &
  NeedsOf<typeof judgeTool> &
  NeedsOf<typeof correctionOperations> &
  NeedsOf<typeof agentOperations> &
  NeedsOf<typeof rosterOperations> &
  NeedsOf<typeof assignmentOperations> &
  NeedsOf<typeof disclosureOperations> &
  NeedsOf<typeof sentMessageOperations> &
  NeedsOf<typeof modelOperations> &
  NeedsOf<typeof keepingOperations> &
  NeedsOf<typeof notesOperations> &
  NeedsOf<typeof serverOperations> &
  NeedsOf<typeof memoryOperations> &
  NeedsOf<typeof workerTools> &
  NeedsOf<typeof spawnTool> &
  NeedsOf<typeof parentTools> &
  NeedsOf<typeof workerOperations> &
  NeedsOf<typeof worktreeSettingOperations> &
  NeedsOf<typeof scribeTools> &
  NeedsOf<typeof crewStartOperations> &
  NeedsOf<typeof crewTaskOperations> &
  NeedsOf<typeof crewLogOperations> &
  NeedsOf<typeof overseerTools>;

/** Everything that anyone can do. */
export function operationTable(needs: OperationNeeds) {
  const table = {
    ...hostOperations(needs),
    ...ledgerOperations({ ...needs, ...ledgerLookups(needs) }),
    ...boardOperations(needs),
    ...spendingOperations(needs),
    ...settingsOperations(needs),
    ...typedSettingOperations(needs),
    ...listingOperations({ ...needs, branchesOf: (ids) => branchesOf(needs, ids) }),
    ...inboxOperations(needs),
    ...deferralOperations(needs),
    ...awayOperations(needs),
    ...windowOperations(needs),
    ...doNotDisturbOperations(needs),
    ...pagerOperations(needs),
    ...practiceOperations(needs),
    ...diagnosisOperations(needs),
    ...sessionOperations(needs),
    ...sessionTools(needs),
    ...sendTool(needs),
    ...cancelTool(needs),
    ...messageTool(needs),
    ...wakingOperations(needs),
    ...skillOperations(needs),
    ...standingOperations(needs),
    ...editorModelOperations(needs),
    ...terminalOperations(needs),
    ...screenOperations(needs),
    ...unwatchedOperations(needs),
    ...taskOperations(needs),
    ...auditOperations(needs),
    ...auditSettingOperations(needs),
    ...briefTool(needs),
    ...checkInTools(needs),
    ...checkInOperations(needs),
    ...reviewOperations(needs),
    ...copyOperations(needs),
    ...collisionOperations(needs),
    ...judgeTool(needs),
    ...correctionOperations(needs),
    ...agentOperations(needs),
    ...rosterOperations(needs),
    ...assignmentOperations(needs),
    ...disclosureOperations(needs),
    ...sentMessageOperations(needs),
    ...modelOperations(needs),
    ...keepingOperations(needs),
    ...notesOperations(needs),
    ...serverOperations(needs),
    ...memoryOperations(needs),
    ...memoryTools(needs),
    ...workerTools(needs),
    ...spawnTool(needs),
    ...parentTools(needs),
    ...workerOperations(needs),
    ...worktreeSettingOperations(needs),
    ...scribeTools(needs),
    ...crewStartOperations(needs),
    ...crewOperations(needs),
    ...leadTools(needs),
    ...verdictTool(needs),
    ...crewTaskOperations(needs),
    ...crewLogOperations(needs),
    ...overseerTools(needs),
  };
  const { watchers } = needs;
  return {
    ...table,
    "workers.spawn": outsideMissions(needs.crews, table["workers.spawn"]),
    "inbox.list": withinSight(watchers, table["inbox.list"], CARDS),
    "agents.list": withinSight(watchers, table["agents.list"], AGENTS),
    "sessions.list": withinSight(watchers, table["sessions.list"], SESSIONS),
  };
}

type Table = ReturnType<typeof operationTable>;
export type OperationName = keyof Table;
export type InputOf<Name extends OperationName> = z.input<Table[Name]["input"]>;
export type OutputOf<Name extends OperationName> = z.output<Table[Name]["output"]>;
