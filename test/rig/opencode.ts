import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { provisionAgent } from "../../scripts/provision/agents.mjs";
import { scratchFolder } from "../support/scratch";
import { type Environment, emptyEnvironment } from "./environment";

/** The real OpenCode, set up to reach only the scripted model. Used like `prepareClaude`. */
export async function prepareOpenCode({ modelUrl }: { modelUrl: string; folders: string[] }) {
  const binFolder: string = await provisionAgent("opencode");
  const home = scratchFolder("home");
  // In a file, since Overseer itself uses OPENCODE_CONFIG_CONTENT.
  const config = {
    enabled_providers: ["anthropic"],
    provider: { anthropic: { options: { baseURL: `${modelUrl}/v1` } } },
    model: "anthropic/claude-sonnet-4-5",
    share: "disabled",
  };
  mkdirSync(join(home, ".config", "opencode"), { recursive: true });
  writeFileSync(join(home, ".config", "opencode", "opencode.json"), JSON.stringify(config));

  const env: Environment = {
    ANTHROPIC_API_KEY: "scripted-model-key",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  };
  const path = [binFolder];
  return { home, binFolder, path, env, wholeEnv: { ...emptyEnvironment(home, path), ...env } };
}
