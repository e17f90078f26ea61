import type { Changes } from "../api/changes";
import { Crews } from "../crews/crews";
import { Domains } from "../crews/domains";
import { CrewLog } from "../crews/log";
import { Missions } from "../crews/missions/keeping";
import type { MissionNeeds } from "../crews/missions/needs";
import { CrewTasks } from "../crews/tasks";
import type { Ledger } from "../ledger/ledger";

/** Spending and memory ask who is in which crew, so these come early. */
export function wireCrewRecords(needs: ConstructorParameters<typeof Crews>[0] & { ledger: Ledger }) {
  const crews = new Crews(needs);
  return { crews, crewLog: new CrewLog(needs), crewTasks: new CrewTasks({ ...needs, crews }) };
}

export function wireMissions(needs: Omit<MissionNeeds, "domains"> & { changes: Changes }) {
  const domains = new Domains(needs);
  return { domains, missions: new Missions({ ...needs, domains, onFree: () => needs.changes.announce(["runs"]) }) };
}
