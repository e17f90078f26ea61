import { OverseerError } from "../base/errors";
import type { Backend } from "./backend";

export interface InstallRequest {
  home: string;
  backend: Backend;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** A short line for the person, such as "Fetched 12 packages". */
  onProgress(message: string): void;
}

/** Installs a built-in backend's pinned package into the home, whole or not at all. */
export async function installAdapter({ backend }: InstallRequest): Promise<void> {
  throw new OverseerError("refused", `Overseer cannot install ${backend.label}. ${backend.installAdvice}`);
}
