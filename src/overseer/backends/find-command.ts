import which from "which";
import { type Backend, BackendFailure } from "./backend";

/** The path of a backend's program. Fails with what to install. */
export async function findCommand(backend: Backend, env: NodeJS.ProcessEnv): Promise<string> {
  const path = backend.env.PATH ?? env.PATH ?? env.Path ?? "";
  const found = await which(backend.command, { path, nothrow: true });
  if (found) return found;
  throw new BackendFailure(
    "missing",
    `The ${backend.label} backend needs the program "${backend.command}", which was not found. ${backend.installAdvice}`,
  );
}
