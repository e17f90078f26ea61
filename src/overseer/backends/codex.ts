import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Backend, type FailureKind, installedFrom, MCP_SERVER_NAME } from "./backend";
import { userFolder } from "./program-folders";
import type { Diagnosis, Quirks, QuirksContext } from "./quirks";
import { resetTimeIn } from "./reset-time";

export const codex: Backend = {
  label: "Codex",
  command: "codex-acp",
  args: [],
  env: {},
  ...installedFrom("@agentclientprotocol/codex-acp@2.13.0"),
  signInAdvice: "Sign in with: codex-acp cli login",
  signInArgs: ["cli", "login"],
  quirks,
};

const sessionFailure = z.object({ category: z.string(), title: z.string(), actions: z.array(z.string()) });
const failureMeta = z.object({ jetbrains: z.object({ air: z.object({ sessionFailure }) }) });
const ourToolInput = z.object({ server: z.literal(MCP_SERVER_NAME) });

async function quirks({ request, env, clock }: QuirksContext): Promise<Quirks> {
  const relayed = [MCP_SERVER_NAME, ...(request.servers ?? [])];
  const others = (await ownServers(env)).filter((name) => !relayed.includes(name));
  const config = {
    features: { hooks: false, memories: false, plugins: false, apps: false },
    notify: [],
    mcp_servers: Object.fromEntries(others.map((name) => [name, { enabled: false }])),
  };
  return {
    // A suggested next message is one more model call after each turn, which no usage report includes.
    env: { CODEX_CONFIG: JSON.stringify(config), CODEX_ACP_PROMPT_SUGGESTIONS: "false" },
    // Without this extension a failed turn ends like any other, with the error as the agent's own words.
    clientMeta: { jetbrains: { air: { version: 1, capabilities: ["sessionFailure"] } } },
    // The one mode in which it asks before every change.
    mode: "read-only",
    announcesCompaction: true,
    // It names an untitled session in a second, hidden thread, which runs the person's hooks and MCP servers.
    async afterOpen({ agent }, sessionId) {
      if (request.mcp) await agent.request("session/set_title", { sessionId, title: "Overseer" }).catch(() => {});
    },
    isOurTool: ({ _meta, toolCall }) =>
      _meta?.is_mcp_tool_approval === true && ourToolInput.safeParse(toolCall.rawInput).success,
    review({ response }) {
      const failure = failureMeta.safeParse(response?._meta).data?.jetbrains.air.sessionFailure;
      return { failure: failure && diagnosisOf(failure, clock.now()) };
    },
  };
}

function diagnosisOf({ category, title, actions }: z.infer<typeof sessionFailure>, now: number): Diagnosis {
  // A rate limit offers a retry, a full context a new session, and a spent quota nothing.
  if (category === "limit" && actions.length === 0)
    return { kind: "limit", message: title, resetAt: resetTimeIn(title, now) };
  const kind: FailureKind = category === "access" ? "sign-in" : actions.includes("retry") ? "provider" : "other";
  return { kind, message: title };
}

/** The person's MCP servers, which can be switched off only by name. */
async function ownServers(env: NodeJS.ProcessEnv): Promise<string[]> {
  const user = userFolder(env);
  const folder = env.CODEX_HOME ?? (user && join(user, ".codex"));
  const config = folder ? await readFile(join(folder, "config.toml"), "utf8").catch(() => "") : "";
  const headers = [...config.matchAll(/^[ \t]*\[mcp_servers\.["']?([\w-]+)["']?\]/gm)];
  return headers.flatMap(([, name]) => name ?? []);
}
