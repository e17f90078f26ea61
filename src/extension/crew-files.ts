import * as vscode from "vscode";
import * as z from "zod/mini";
import type { HostAccess } from "./host-access";

const SCHEME = "overseer-crew";
const atCommit = z.object({ crew: z.string(), commit: z.string() });

export const crewFile = (at: z.infer<typeof atCommit>, path: string) =>
  vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(at) });

/** Serves both sides of a crew's diff from git, so reviewing checks nothing out. */
export function serveCrewFiles(host: HostAccess): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ path, query }) {
      return (await host.call("crews.file", { ...atCommit.parse(JSON.parse(query)), path: path.slice(1) })).text;
    },
  });
}
