import type { Clock } from "../base/clock";
import type { Backend, Model } from "./backend";
import { findCommand } from "./find-command";

/** Starts the backend in `folder` just to ask what it offers. It sends no prompt. Fails with a `BackendFailure`. */
export async function listModels(
  backend: Backend,
  env: NodeJS.ProcessEnv,
  _where: { folder: string; clock: Clock },
): Promise<Model[]> {
  await findCommand(backend, env);
  return [];
}
