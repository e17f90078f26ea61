import * as vscode from "vscode";
import { VERSION } from "../overseer/base/version";
import type { WorkerOptions } from "../overseer/host/worker-messages";

/** Offers our tools to the editor's own agents. Over stdio, so that no proxy setting, takeover or change of port can cut them off. */
export function offerMcpServer({ home, runtime, cliPath }: WorkerOptions): vscode.Disposable {
  return vscode.lm.registerMcpServerDefinitionProvider("overseer", {
    provideMcpServerDefinitions() {
      const env = { ELECTRON_RUN_AS_NODE: "1", OVERSEER_HOME: home };
      const server = new vscode.McpStdioServerDefinition("Overseer", runtime, [cliPath, "mcp"], env, VERSION);
      server.cwd = vscode.workspace.workspaceFolders?.find((folder) => folder.uri.scheme === "file")?.uri;
      return [server];
    },
  });
}
