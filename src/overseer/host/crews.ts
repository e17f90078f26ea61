import { Crews } from "../crews/crews";
import { CrewLog } from "../crews/log";
import { CrewTasks } from "../crews/tasks";
import type { Ledger } from "../ledger/ledger";

/** Spending and memory ask who is in which crew, so these come early. */
export function wireCrewRecords(needs: ConstructorParameters<typeof Crews>[0] & { ledger: Ledger }) {
  const crews = new Crews(needs);
  return { crews, crewLog: new CrewLog(needs), crewTasks: new CrewTasks({ ...needs, crews }) };
}
