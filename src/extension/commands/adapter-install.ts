import { requireKnownBackend } from "../../overseer/backends/catalog";
import { installAdapter } from "../../overseer/backends/install-adapter";
import { agentEnvironment } from "../../overseer/host/agent-environment";
import { withProgress } from "../progress";

/** Installs a built-in backend's adapter into the home. */
export async function installWithProgress(home: string, backendName: string): Promise<void> {
  const backend = requireKnownBackend(backendName, {});
  const env = agentEnvironment(process.env, home);
  await withProgress(backend.label, (signal, onProgress) => installAdapter({ home, backend, env, signal, onProgress }));
}
