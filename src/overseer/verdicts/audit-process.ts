// The entry of the process in which audits run.

import { doJob } from "./do-job";
import type { JobMessage } from "./jobs";

const running = new Map<number, AbortController>();

// It made the editor's executable run this file, and is no business of a verify command.
delete process.env.ELECTRON_RUN_AS_NODE;

process.on("message", ({ id, job }: JobMessage) => {
  if (!job) return running.get(id)?.abort();
  const cancel = new AbortController();
  running.set(id, cancel);
  void doJob(job, cancel.signal, (reply) => process.send?.({ id, ...reply }, () => {})).then(() => running.delete(id));
});

// The host has stopped or died. Once the commands are ended, nothing keeps this process alive.
process.on("disconnect", () => {
  for (const cancel of running.values()) cancel.abort();
});
