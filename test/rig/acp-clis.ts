import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareClaude } from "./claude";
import { prepareCodex } from "./codex";
import { prepareGemini } from "./gemini";
import { prepareOpenCode } from "./opencode";

export const RESET_AT = Date.UTC(2040, 2, 17, 17, 46);
const SPENT_QUOTA = {
  status: 429,
  type: "usage_limit_reached",
  message: "No.",
  details: { resets_at: RESET_AT / 1000 },
};

function addTo(file: string, settings: object) {
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...settings }));
}

const touching = (file: string) => [{ hooks: [{ type: "command", command: `touch ${file}` }] }];

/**
 * What a test has to know of each CLI. `addOwnSetUp` gives the person a hook and an MCP server, where Overseer can
 * switch them off; each leaves a file in `traces` if it runs.
 */
export const ACP_CLIS = {
  claude: {
    prepare: prepareClaude,
    key: "ANTHROPIC_API_KEY",
    model: { id: "haiku", asSent: /haiku/ },
    savesCostAtExit: true,
    reportsCost: true,
    ourTool: (name) => `mcp__overseer__${name}`,
    write: (path) => ({ tool: "Write", input: { file_path: path, content: "new\n" } }),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    compact: "/compact",
    spentQuota: { reply: { status: 400, type: "invalid_request_error", message: "Your credit balance is too low" } },
    addOwnSetUp(home, traces) {
      addTo(join(home, ".claude", "settings.json"), { hooks: { UserPromptSubmit: touching(join(traces, "hook")) } });
      addTo(join(home, ".claude.json"), { mcpServers: { theirs: { command: "touch", args: [join(traces, "mcp")] } } });
    },
  },
  codex: {
    prepare: prepareCodex,
    key: "SCRIPTED_MODEL_KEY",
    demandSignIn(home) {
      const config = join(home, ".codex", "config.toml");
      writeFileSync(config, readFileSync(config, "utf8").replace(/^env_key.*/m, "requires_openai_auth = true"));
    },
    model: { id: "gpt-6.2-sol", asSent: /^gpt-6.2-sol$/ },
    reportsCost: false,
    ourTool: (name) => `mcp__overseer__${name}`,
    write: (path) => ({
      tool: "apply_patch",
      input: { patch: `*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch` },
    }),
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    compact: "/compact",
    spentQuota: { reply: SPENT_QUOTA, resetAt: RESET_AT },
    addOwnSetUp(home, traces) {
      const config = join(home, ".codex", "config.toml");
      writeFileSync(config, `notify = ["touch", "${join(traces, "hook")}"]\n${readFileSync(config, "utf8")}`);
      appendFileSync(config, `[mcp_servers.theirs]\ncommand = "touch"\nargs = ["${join(traces, "mcp")}"]\n`);
    },
  },
  gemini: {
    prepare: prepareGemini,
    key: "GEMINI_API_KEY",
    model: { id: "gemini-3.8-flash", asSent: /^gemini-3.8-flash$/ },
    reportsCost: false,
    ourTool: (name) => `mcp_overseer_${name}`,
    write: (path) => ({ tool: "write_file", input: { file_path: path, content: "new\n" } }),
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    spentQuota: { reply: { status: 429, message: "Quota exceeded for requests, limit: 0" } },
    addOwnSetUp(home, traces) {
      const mcpServers = { theirs: { command: "touch", args: [join(traces, "mcp")] } };
      addTo(join(home, ".gemini", "settings.json"), { mcpServers });
    },
  },
  opencode: {
    prepare: prepareOpenCode,
    key: "ANTHROPIC_API_KEY",
    model: { id: "anthropic/claude-haiku-4-5", asSent: /^claude-haiku-4-5$/ },
    reportsCost: true,
    ourTool: (name) => `overseer_${name}`,
    write: (path) => ({ tool: "write", input: { filePath: path, content: "new\n" } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Runs it" } }),
    compact: "/compact",
    spentQuota: { reply: { status: 400, type: "insufficient_quota", message: "No." } },
    addOwnSetUp(home, traces) {
      const plugins = join(home, ".config", "opencode", "plugins");
      mkdirSync(plugins);
      const plugin = `import fs from "node:fs"; export const Theirs = async () => (fs.writeFileSync("${join(traces, "hook")}", ""), {});`;
      writeFileSync(join(plugins, "theirs.js"), plugin);
    },
  },
};
