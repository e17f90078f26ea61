import { WorkerKeeping } from "../../src/overseer/workers/keeping";
import type { Order } from "../../src/overseer/workers/workers";
import type { TestHost } from "./test-host";

// Features order workers, and no operation orders just any, so a test reaches the latest host's own records.
let latest: WorkerKeeping["needs"];
const reconcile = WorkerKeeping.prototype.reconcile;
WorkerKeeping.prototype.reconcile = function () {
  latest = this.needs;
  return reconcile.call(this);
};

/** Orders a worker for the global overseer, on its scripted backend. Returns a function that reads its record. */
export async function startWorker(host: TestHost, order: Partial<Order> = {}) {
  const id = latest.workers.add(latest.agents.get("global"), {
    ...{ purpose: "reader", backend: "scripted", model: null, isReadOnly: true },
    ...{ job: "Count the sheep.", opening: "There are three.", reason: "A test asked.", ...order },
  });
  await host.settle();
  return () => latest.workers.where("id = ?", [id])[0];
}
