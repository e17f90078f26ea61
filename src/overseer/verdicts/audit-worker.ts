// The entry of the thread in which audits run, so that parsing never holds up the host.

import { parentPort } from "node:worker_threads";
import { currentTree, takeBaseline } from "../audit/baseline";
import { codeOf, messageOf } from "../base/errors";
import { compareCheckouts } from "./collisions/compare";
import type { Job, JobMessage } from "./jobs";

const running = new Map<number, AbortController>();

async function work(job: Job, signal: AbortSignal): Promise<unknown> {
  if (job.type === "tree") return currentTree(job.repo, signal);
  if (job.type === "compare") return compareCheckouts(job.request, signal);
  if (job.type === "baseline") return takeBaseline({ ...job, signal });
  return (await import("../audit/audit")).audit({ ...job.request, signal });
}

parentPort?.on("message", ({ id, job }: JobMessage) => {
  if (!job) return running.get(id)?.abort();
  const cancel = new AbortController();
  running.set(id, cancel);
  void work(job, cancel.signal)
    .then(
      (result) => parentPort?.postMessage({ id, result }),
      (error: unknown) => parentPort?.postMessage({ id, error: { code: codeOf(error), message: messageOf(error) } }),
    )
    .finally(() => running.delete(id));
});
