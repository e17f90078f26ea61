import { z } from "zod";
import { SECOND_MS } from "../base/clock";
import { type Backend, type FailureKind, installedFrom, MCP_SERVER_NAME } from "./backend";
import { savedCostUsd } from "./claude-saved-cost";
import type { Diagnosis, Quirks, QuirksContext, Tokens } from "./quirks";
import { resetTimeIn } from "./reset-time";
import { addTokens, NO_TOKENS, tokenCount, tokensIn } from "./turn-usage";

export const claude: Backend = {
  label: "Claude",
  command: "claude-agent-acp",
  args: [],
  // Otherwise it hides MCP tools behind a search.
  env: { ENABLE_TOOL_SEARCH: "false" },
  ...installedFrom("@agentclientprotocol/claude-agent-acp@0.101.0"),
  signInAdvice: "Sign in with: claude-agent-acp --cli auth login",
  signInArgs: ["--cli", "auth", "login"],
  quirks,
};

const KINDS = new Map<string, FailureKind>([
  ["authentication_failed", "sign-in"],
  ["billing_error", "limit"],
  ["rate_limit", "provider"],
  ["overloaded", "provider"],
  ["server_error", "provider"],
]);

const authNotice = z.object({ authStatus: z.object({ kind: z.string() }) });
const errorData = z.object({ errorKind: z.string() });
const limitNotice = z.object({
  message: z.object({ rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }) }),
});
const apiUsage = z
  .object({
    input_tokens: tokenCount,
    output_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
  })
  .transform((usage) => ({
    inputTokens: usage.input_tokens + usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
    cachedTokens: usage.cache_read_input_tokens,
  }));
const resultNotice = z.object({ message: z.object({ usage: apiUsage }) });
const callNotice = z.object({ message: z.object({ message: z.object({ id: z.string(), usage: apiUsage }) }) });

async function quirks({ request, env, clock }: QuirksContext): Promise<Quirks> {
  let isSignedOut = false;
  let spentLimit: Diagnosis | undefined;
  let resultTokens: Tokens | undefined;
  // By the id of the model call, which each block of its reply repeats.
  const callTokens = new Map<string, Tokens>();
  const options = {
    // Its plan mode still asks to edit, and a file that it read would reach the model with its secrets.
    ...(request.readOnly && { tools: [] }),
    allowedTools: [`mcp__${MCP_SERVER_NAME}`],
    strictMcpConfig: true,
    // The person's settings say how they sign in, so they are read; their hooks and memory are not ours to use.
    settingSources: ["user"],
    settings: { disableAllHooks: true, autoMemoryEnabled: false },
  };
  // Only these tell a usage limit from a passing rate limit, and what a running or failed turn has used.
  const emitRawSDKMessages = [{ type: "rate_limit_event" }, { type: "result" }, { type: "assistant" }];
  return {
    sessionMeta: { claudeCode: { options, emitRawSDKMessages } },
    // It starts in a mode that asks nothing.
    mode: "default",
    announcesCompaction: true,
    resumedCostUsd: request.resume ? await savedCostUsd(request.resume, env) : undefined,
    // Choosing it writes .claude/settings.local.json into the folder.
    hiddenOptions: ["allow_always"],
    isSignedOut: () => isSignedOut,
    onNotification(method, params) {
      if (method === "_auth/status_update") isSignedOut = authNotice.safeParse(params).data?.authStatus.kind === "none";
      if (method !== "_claude/sdkMessage") return;
      const limit = limitNotice.safeParse(params).data?.message.rate_limit_info;
      if (limit) {
        const resetAt = limit.resetsAt && limit.resetsAt * SECOND_MS;
        spentLimit = limit.status === "rejected" ? { kind: "limit", resetAt } : undefined;
      }
      const call = callNotice.safeParse(params).data?.message.message;
      if (call) callTokens.set(call.id, call.usage);
      resultTokens = resultNotice.safeParse(params).data?.message.usage ?? resultTokens;
    },
    tokensSoFar: () => [...callTokens.values()].reduce(addTokens, NO_TOKENS),
    review({ response, error }) {
      const tokens = tokensIn(response) ?? resultTokens;
      resultTokens = undefined;
      callTokens.clear();
      const errorKind = errorData.safeParse(error?.data).data?.errorKind ?? "";
      const isSpent = errorKind === "rate_limit" && (spentLimit?.resetAt ?? Number.POSITIVE_INFINITY) > clock.now();
      const kind = KINDS.get(errorKind);
      const failure: Diagnosis | undefined = (isSpent ? spentLimit : undefined) ?? (kind && { kind });
      if (failure?.kind !== "limit") return { tokens, failure };
      return {
        tokens,
        failure: { ...failure, resetAt: failure.resetAt ?? resetTimeIn(error?.message ?? "", clock.now()) },
      };
    },
  };
}
