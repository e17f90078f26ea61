import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { sealedEnvironment } from "./environment.mjs";
import { runMcpAgent } from "./mcp-agent.mjs";
import { Stage } from "./stage.mjs";
import { createWorkspace } from "./workspace.mjs";

const SETTINGS = {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: these are the editor's own variables.
  "window.title": "Overseer DEMO (scripted agents)${separator}${activeEditorShort}",
  "workbench.startupEditor": "readme",
  "task.allowAutomaticTasks": "on",
  "markdown.preview.fontSize": 13,
  "terminal.integrated.environmentChangesRelaunch": false,
  "extensions.autoCheckUpdates": false,
  "update.mode": "none",
  "remote.autoForwardPorts": false,
  "chat.disableAIFeatures": true,
};

/**
 * Sets the demo up inside the empty `folder`. It plays when an editor with Overseer opens `workspace`, with these user
 * `settings` and with `env` as its whole environment. `pace` multiplies every pause.
 */
export async function prepareDemo({ folder, pace = 1 }) {
  const stage = new Stage(join(folder, "cues"), pace);
  mkdirSync(stage.folder);
  const env = { ...sealedEnvironment(folder), ...stage.variables() };
  const workspace = join(folder, "demo-shop");
  await createWorkspace(workspace, env);

  const stopping = new AbortController();
  const mcpAgent = runMcpAgent({ stage, workspace, env, signal: stopping.signal }).catch((error) => {
    if (!stopping.signal.aborted) console.error(`The demo's MCP agent failed: ${error.message}`);
  });
  return {
    workspace,
    env,
    settings: SETTINGS,
    /** Ends the one agent that runs outside the editor. The others end with the editor. */
    async stop() {
      stopping.abort();
      await mcpAgent;
    },
  };
}
