import type { Roster } from "../../agents/roster";
import type { Clock } from "../../base/clock";
import type { Log } from "../../base/log";
import type { Messages } from "../../sessions/messages";
import type { Runs } from "../../sessions/runs";
import type { MayStartTurn } from "../../sessions/session";
import type { Usage } from "../../spend/usage";
import type { ProjectAudits } from "../../verdicts/projects";
import type { LimitNeeds } from "../../workers/limits";
import type { Spawning } from "../../workers/spawning";
import type { RoundNeeds, Rounds } from "../../workers/worktrees/rounds";
import type { Crews } from "../crews";
import type { Domains } from "../domains";
import type { CrewLog } from "../log";
import type { CrewTasks } from "../tasks";

export interface MissionNeeds extends RoundNeeds, LimitNeeds {
  home: string;
  clock: Clock;
  log: Log;
  usage: Usage;
  runs: Runs;
  messages: Messages;
  roster: Roster;
  projectAudits: ProjectAudits;
  spawning: Spawning;
  auditRounds: Rounds;
  crews: Crews;
  crewLog: CrewLog;
  crewTasks: CrewTasks;
  domains: Domains;
  mayStartTurn: MayStartTurn;
}

/** Slow work, which changes nothing in the store. It resolves to the change, which is made only if it is still wanted. */
export type Job = (signal: AbortSignal) => Promise<() => void>;
