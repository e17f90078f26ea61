import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { provisionAgent } from "../../scripts/provision/agents.mjs";
import { scratchFolder } from "../support/scratch";
import type { EditorWindow } from "./editor-window";
import { type Environment, emptyEnvironment } from "./environment";

const DUMMY_KEY = "scripted-model-key";

/**
 * The real Claude Code and its ACP agent, set up to reach only the scripted model. Spread the result into
 * `startEditor`, or give `wholeEnv` to a child process.
 */
export async function prepareClaude({ modelUrl, folders }: { modelUrl: string; folders: string[] }) {
  const binFolder: string = await provisionAgent("claude");
  const home = scratchFolder("home");
  const firstRunAnswers = {
    hasCompletedOnboarding: true,
    theme: "dark",
    hasSeenAutoDefaultNudge: true,
    // It remembers a key by its last 20 characters.
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  writeFileSync(join(home, ".claude.json"), JSON.stringify(firstRunAnswers));
  // Left to itself it starts in `auto` mode, where edits go through unasked.
  mkdirSync(join(home, ".claude"));
  writeFileSync(join(home, ".claude", "settings.json"), JSON.stringify({ permissions: { defaultMode: "default" } }));

  const env: Environment = {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
    // Otherwise a scripted error shows only after three minutes of retries.
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_AUTOUPDATER: "1",
    // Otherwise MCP tools are hidden behind a search tool.
    ENABLE_TOOL_SEARCH: "false",
  };
  const path = [binFolder];
  return { home, binFolder, path, env, wholeEnv: { ...emptyEnvironment(home, path), ...env } };
}

/** Types `claude` in a new terminal, and waits until it takes a prompt in the mode that asks for permissions. */
export async function startClaudeInTerminal({ terminal }: EditorWindow) {
  await terminal.open();
  await terminal.submit("claude");
  await terminal.waitForText("manual mode on");
}
