import { z } from "zod";
import { type Backend, MCP_SERVER_NAME } from "./backend";

// Pinned, because an unpinned install on Node 20 silently takes a far older adapter.
const INSTALL_COMMAND = "npm install -g @agentclientprotocol/claude-agent-acp@0.101.0";

export const claude: Backend = {
  label: "Claude",
  command: "claude-agent-acp",
  args: [],
  // Otherwise it hides MCP tools behind a search.
  env: { ENABLE_TOOL_SEARCH: "false" },
  installAdvice: `Install it with: ${INSTALL_COMMAND}`,
  installCommand: INSTALL_COMMAND,
  signInAdvice: "Sign in with: claude-agent-acp --cli auth login",
  sessionMeta: {
    claudeCode: {
      options: {
        tools: [],
        allowedTools: [`mcp__${MCP_SERVER_NAME}`],
        strictMcpConfig: true,
        // The person's settings say how they sign in, so they are read; their hooks and memory are not ours to use.
        settingSources: ["user"],
        settings: { disableAllHooks: true, autoMemoryEnabled: false },
      },
    },
  },
  // It starts in a mode that asks nothing.
  askingMode: "default",
  signInNotice: {
    method: "_auth/status_update",
    signedIn: z
      .object({ authStatus: z.object({ kind: z.string() }) })
      .transform((notice) => notice.authStatus.kind !== "none"),
  },
};
