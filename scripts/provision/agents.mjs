import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isProgram } from "../commands.mjs";
import { cached, installPackages } from "./cache.mjs";

/** Each agent CLI: its pinned package, and its commands as paths under `node_modules`. */
export const AGENT_CLIS = {
  claude: {
    package: "@agentclientprotocol/claude-agent-acp",
    version: "0.101.0",
    commands: {
      "claude-agent-acp": ".bin/claude-agent-acp",
      claude: `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
    },
  },
  codex: {
    package: "@agentclientprotocol/codex-acp",
    version: "2.13.0",
    commands: { "codex-acp": ".bin/codex-acp", codex: ".bin/codex" },
  },
  gemini: {
    package: "@google/gemini-cli",
    version: "0.72.0",
    commands: { gemini: ".bin/gemini" },
  },
  opencode: {
    package: "opencode-ai",
    version: "1.19.5",
    // Its own launcher is put in place by an install script, and we run none.
    commands: { opencode: `opencode-${process.platform}-${process.arch}/bin/opencode` },
  },
};

/** Resolves to a folder, fit for PATH, that holds this CLI's commands and nothing else. */
export async function provisionAgent(name) {
  const cli = AGENT_CLIS[name];
  const folder = await cached(`${name}-${cli.version}`, async (folder) => {
    await installPackages(folder, [`${cli.package}@${cli.version}`]);
    mkdirSync(join(folder, "bin"));
    for (const [command, path] of Object.entries(cli.commands)) {
      if (!isProgram(join(folder, "node_modules", path))) {
        throw new Error(`${cli.package} has no ${command} for ${process.platform}-${process.arch}.`);
      }
      symlinkSync(join("..", "node_modules", path), join(folder, "bin", command));
    }
  });
  return join(folder, "bin");
}
