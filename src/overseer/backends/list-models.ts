import { rm } from "node:fs/promises";
import { type Cancel, type Clock, MINUTE_MS } from "../base/clock";
import { newId } from "../base/ids";
import type { ProcessId } from "../base/process-table";
import { endTree, spawnTree } from "../base/process-tree";
import { type Backend, BackendFailure, type Model } from "./backend";
import { watchProcess } from "./backend-process";
import { prepareLaunch, runFilesFolder } from "./launch";

interface Probe {
  models: Model[];
  /** For a backend that opens a conversation all the same. */
  isSignedOut: boolean;
}

interface ProbeSetting {
  folder: string;
  clock: Clock;
  abandoned?: AbortSignal;
  /** With these two, a later host can end what this one could not. */
  marker?: string;
  noteRoot?(root: ProcessId): void;
}

/** Starts the backend in `folder` just to ask what it offers. It sends no prompt. Fails with a `BackendFailure`. */
export async function probeBackend(
  backend: Backend,
  env: NodeJS.ProcessEnv,
  { folder, clock, abandoned, marker = newId("run"), noteRoot }: ProbeSetting,
): Promise<Probe> {
  const filesFolder = runFilesFolder(env, marker);
  const briefing = "You will be given no work.";
  const request = { cwd: folder, briefing, model: null, readOnly: true, resume: null, costSoFarUsd: 0, mcp: null };
  const { AcpSession } = await import("./acp-session");
  const { launch, quirks } = await prepareLaunch(backend, { request, env, clock, filesFolder });
  let root: ProcessId | undefined;
  let cancelLimit: Cancel | undefined;
  try {
    const { child, id } = await spawnTree({ ...launch, marker });
    root = id;
    noteRoot?.(id);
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
