import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { provisionAgent } from "../../scripts/provision/agents.mjs";
import { scratchFolder } from "../support/scratch";
import { type Environment, emptyEnvironment } from "./environment";

/** The real Gemini CLI, set up to reach only the scripted model. Used like `prepareClaude`. */
export async function prepareGemini({ modelUrl, folders }: { modelUrl: string; folders: string[] }) {
  const binFolder: string = await provisionAgent("gemini");
  const home = scratchFolder("home");
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    // Left to itself it asks a small model which model to use.
    model: { name: "gemini-2.5-pro" },
    privacy: { usageStatisticsEnabled: false },
    // Otherwise a scripted error shows only after three minutes of retries.
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
  };
  mkdirSync(join(home, ".gemini"));
  writeFileSync(join(home, ".gemini", "settings.json"), JSON.stringify(settings));
  const trusted = Object.fromEntries(folders.map((folder) => [folder, "TRUST_FOLDER"]));
  writeFileSync(join(home, ".gemini", "trustedFolders.json"), JSON.stringify(trusted));

  const env: Environment = { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: "scripted-model-key" };
  const path = [binFolder];
  return { home, binFolder, path, env, wholeEnv: { ...emptyEnvironment(home, path), ...env } };
}
