import { codeOf } from "../base/errors";
import { newId } from "../base/ids";
import type { ProcessId } from "../base/process-table";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";

const NO_SESSION = "";

export interface Recorded {
  marker: string;
  noteRoot(root: ProcessId): void;
}

/**
 * For work that starts a process for no session, and ends it itself. Its time limit would die with the host, so it is
 * among the runs meanwhile, which the next host ends. On a disk that refuses the record, the work goes ahead without.
 */
export async function onRecord<Result>(store: Store, work: (recorded: Recorded) => Promise<Result>): Promise<Result> {
  const marker = newId("run");
  const save = async (change: () => unknown) => {
    try {
      change();
      await store.durable();
    } catch (error) {
      if (codeOf(error) !== "storage") throw error;
    }
  };
  await save(() => insertRow(store, "runs", { id: marker, sessionId: NO_SESSION }));
  const noteRoot = ({ pid, startedAt }: ProcessId) =>
    void save(() => updateRow(store, "runs", marker, { pid, startedAt }));
  try {
    return await work({ marker, noteRoot });
  } finally {
    await save(() => store.run("DELETE FROM runs WHERE id = ?", [marker]));
  }
}
