import { rm } from "node:fs/promises";
import { type Cancel, type Clock, MINUTE_MS } from "../base/clock";
import { newId } from "../base/ids";
import { endTree, spawnTree } from "../base/process-tree";
import { type Backend, BackendFailure, type Model } from "./backend";
import { watchProcess } from "./backend-process";
import { prepareLaunch, runFilesFolder } from "./launch";

interface Probe {
  models: Model[];
  /** For a backend that opens a conversation all the same. */
  isSignedOut: boolean;
}

/** Starts the backend in `folder` just to ask what it offers. It sends no prompt. Fails with a `BackendFailure`. */
export async function probeBackend(
  backend: Backend,
  env: NodeJS.ProcessEnv,
  { folder, clock, abandoned }: { folder: string; clock: Clock; abandoned?: AbortSignal },
): Promise<Probe> {
  const marker = newId("run");
  const filesFolder = runFilesFolder(env, marker);
  const briefing = "You will be given no work.";
  const request = { cwd: folder, briefing, model: null, readOnly: true, resume: null, costSoFarUsd: 0, mcp: null };
  const { AcpSession } = await import("./acp-session");
  const { launch, quirks } = await prepareLaunch(backend, { request, env, clock, filesFolder });
  let root: Awaited<ReturnType<typeof spawnTree>>["id"] | undefined;
  let cancelLimit: Cancel | undefined;
  try {
    const { child, id } = await spawnTree({ ...launch, marker });
    root = id;
    return await new Promise<Probe>((resolve, reject) => {
      const tooSlow = new BackendFailure("other", `${backend.label} did not list its models within a minute.`);
      cancelLimit = clock.after(MINUTE_MS, () => reject(tooSlow));
      abandoned?.throwIfAborted();
      abandoned?.addEventListener("abort", () => reject(abandoned.reason), { once: true });
      new AcpSession(backend, quirks, request, watchProcess(backend, child, reject)).open().then(
        ({ models }) => resolve({ models, isSignedOut: quirks.isSignedOut?.() ?? false }),
        // A closed pipe says little. The exit that follows, or else the limit, says more.
        (error: unknown) => error instanceof BackendFailure && reject(error),
      );
    });
  } finally {
    cancelLimit?.();
    await endTree({ root, marker });
    await rm(filesFolder, { recursive: true, force: true });
  }
}
