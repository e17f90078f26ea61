import { currentTree, takeBaseline } from "../audit/baseline";
import { codeOf, messageOf } from "../base/errors";
import type { Job } from "./jobs";

type Reply = { result: unknown } | { error: { code: string | undefined; message: string } };

/** Replies once, as soon as the result is known. It ends when its scratch files are gone too. */
export async function doJob(job: Job, signal: AbortSignal, reply: (reply: Reply) => void): Promise<void> {
  let hasReplied = false;
  const replyOnce = (first: Reply) => {
    if (!hasReplied) reply(first);
    hasReplied = true;
  };
  const onResult = (result: unknown) => replyOnce({ result });
  try {
    if (job.type === "tree") onResult(await currentTree(job.repo, signal));
    else if (job.type === "compare")
      onResult(await (await import("./collisions/compare")).compareCheckouts(job.request, signal));
    else if (job.type === "baseline") onResult(await takeBaseline({ ...job, signal }));
    else await (await import("../audit/audit")).audit({ ...job.request, signal }, onResult);
  } catch (error) {
    replyOnce({ error: { code: codeOf(error), message: messageOf(error) } });
  }
}
