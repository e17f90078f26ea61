import * as vscode from "vscode";
import { requireKnownBackend } from "../../overseer/backends/catalog";
import { installAdapter } from "../../overseer/backends/install-adapter";
import { agentEnvironment } from "../../overseer/host/agent-environment";

/** Installs a built-in backend's adapter into the home. Resolves to false if the person cancelled it. */
export async function installWithProgress(home: string, backendName: string): Promise<boolean> {
  const backend = requireKnownBackend(backendName, {});
  const env = agentEnvironment(process.env, home);
  const cancelling = new AbortController();
  const { signal } = cancelling;
  const shown = { location: vscode.ProgressLocation.Notification, title: backend.label, cancellable: true };
  await vscode.window.withProgress(shown, async (progress, token) => {
    token.onCancellationRequested(() => cancelling.abort());
    const onProgress = (message: string) => progress.report({ message });
    await installAdapter({ home, backend, env, signal, onProgress }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  });
  return !signal.aborted;
}
