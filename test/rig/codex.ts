import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { provisionAgent } from "../../scripts/provision/agents.mjs";
import { scratchFolder } from "../support/scratch";
import { type Environment, emptyEnvironment } from "./environment";

/** The real Codex and its ACP agent, set up to reach only the scripted model. Used like `prepareClaude`. */
export async function prepareCodex({ modelUrl, folders }: { modelUrl: string; folders: string[] }) {
  const binFolder: string = await provisionAgent("codex");
  const home = scratchFolder("home");
  const config = [
    // Its default model reaches every tool through a script, and this one calls them directly.
    'model = "gpt-5.5"',
    'model_provider = "scripted"',
    "check_for_update_on_startup = false",
    "[analytics]",
    "enabled = false",
    "[features]",
    "plugins = false",
    "apps = false",
    "[model_providers.scripted]",
    'name = "Scripted"',
    `base_url = "${modelUrl}/v1"`,
    'wire_api = "responses"',
    'env_key = "SCRIPTED_MODEL_KEY"',
    "request_max_retries = 0",
    "stream_max_retries = 0",
    ...folders.flatMap((folder) => [`[projects.${JSON.stringify(folder)}]`, 'trust_level = "trusted"']),
  ];
  mkdirSync(join(home, ".codex"));
  writeFileSync(join(home, ".codex", "config.toml"), `${config.join("\n")}\n`);

  const env: Environment = { SCRIPTED_MODEL_KEY: "scripted-model-key" };
  const path = [binFolder];
  return { home, binFolder, path, env, wholeEnv: { ...emptyEnvironment(home, path), ...env } };
}
