import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { homePaths } from "../../base/home";
import { replaceFile } from "../../install/files";
import { launcherPath } from "../../install/launcher";
import type { HookSetup } from "./hook-setup";
import { openCodePlugin } from "./opencode-plugin";

export const OPENCODE_OPT_IN_FILE = join("opencode", "plugins", "overseer.js");

const config = z.looseObject({ plugin: z._default(z.array(z.unknown()), []) });

const pluginUrl = (home: string) => pathToFileURL(homePaths(home).openCodePlugin).href;

function readConfig(content: string) {
  try {
    return config.parse(JSON.parse(content));
  } catch {
    return undefined;
  }
}

export const openCodeSetup: HookSetup = {
  installCommand: "npm install -g opencode-ai",

  writePlugin: (home) => replaceFile(homePaths(home).openCodePlugin, openCodePlugin(launcherPath(home)), 0o600),

  environment(home, env): Record<string, string> {
    const theirs = readConfig(env.OPENCODE_CONFIG_CONTENT?.trim() || "{}");
    // A value that we cannot read is left as it is.
    if (!theirs) return {};
    const plugin = [...theirs.plugin.filter((each) => each !== pluginUrl(home)), pluginUrl(home)];
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...theirs, plugin }) };
  },

  optIn: ({ home, userHome, env }) => ({
    path: join(env.XDG_CONFIG_HOME || join(userHome, ".config"), OPENCODE_OPT_IN_FILE),
    content: `// Written by Overseer. "overseer hooks remove opencode" removes it.
export const Overseer = (input) =>
  import(${JSON.stringify(pluginUrl(home))}).then((plugin) => plugin.Overseer(input), () => ({}));
`,
  }),
};
