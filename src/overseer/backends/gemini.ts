import { join } from "node:path";
import { z } from "zod";
import { type Backend, installedFrom, MCP_SERVER_NAME } from "./backend";
import { isSpentQuota } from "./gemini-quota";
import { parseJson } from "./parse-json";
import type { Diagnosis, Quirks, QuirksContext, TurnEnd } from "./quirks";
import { resetTimeIn } from "./reset-time";
import { NO_TOKENS, tokenCount } from "./turn-usage";

export const gemini: Backend = {
  label: "Gemini",
  command: "gemini",
  args: ["--acp"],
  // In a folder that it does not trust it starts no MCP server, ours included.
  env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  ...installedFrom("@google/gemini-cli@0.72.0"),
  signInAdvice: "Run gemini in a terminal, and sign in there.",
  signInArgs: [],
  quirks,
};

const modelCall = z.object({ update: z.object({ sessionUpdate: z.literal("usage_update"), used: tokenCount }) });
const withUsage = z.object({
  usage: z.object({
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    cachedReadTokens: tokenCount,
    thoughtTokens: tokenCount,
  }),
});

const errorBody = z.object({ error: z.object({ details: z.array(z.object({ reason: z.string().optional() })) }) });

const OUR_TOOLS_RULE = `[[rule]]\nmcpName = "${MCP_SERVER_NAME}"\ntoolName = "*"\ndecision = "allow"\npriority = 999\n`;
// Its plan mode would do too, but tells the model to write a plan and ask to leave.
const WRITING_TOOLS = ["write_file", "replace", "run_shell_command", "save_memory", "enter_plan_mode"];
const READER_RULE = `[[rule]]\ntoolName = ${JSON.stringify(WRITING_TOOLS)}\ndecision = "deny"\npriority = 999\n`;
// It would never ask about a server that it was told to allow.
const askingRule = (server: string) =>
  `[[rule]]\nmcpName = "${server}"\ntoolName = "*"\ndecision = "ask_user"\npriority = 500\n`;

function quirks({ request, filesFolder, clock }: QuirksContext): Quirks {
  const briefingFile = join(filesFolder, "briefing.md");
  const policyFile = join(filesFolder, "policy.toml");
  const servers = [MCP_SERVER_NAME, ...(request.servers ?? [])];
  // Its file tools refuse any other folder, without asking.
  const reach = request.ownFolder ? ["--include-directories", request.ownFolder] : [];
  const rules = [OUR_TOOLS_RULE, request.readOnly ? READER_RULE : "", ...(request.servers ?? []).map(askingRule)];
  let tokensSeen = 0;
  return {
    args: ["--allowed-mcp-server-names", servers.join(","), "--extensions", "none", "--policy", policyFile, ...reach],
    env: { GEMINI_SYSTEM_MD: briefingFile },
    files: { [briefingFile]: request.briefing, [policyFile]: rules.join("") },
    briefedByFile: true,
    mode: "default",
    onNotification(_method, params) {
      tokensSeen += modelCall.safeParse(params).data?.update.used ?? 0;
    },
    review({ response, error }) {
      // A failed or cancelled turn has no usage, and each of its model calls gave only one sum.
      const unsplit = { ...NO_TOKENS, inputTokens: tokensSeen };
      tokensSeen = 0;
      const usage = withUsage.safeParse(response).data?.usage;
      if (!usage) return { tokens: unsplit, failure: error && diagnosisOf(error, clock.now()) };
      // Its input includes what was cached, and its output leaves out its thoughts.
      const inputTokens = Math.max(0, usage.inputTokens - usage.cachedReadTokens);
      const outputTokens = usage.outputTokens + usage.thoughtTokens;
      return { tokens: { inputTokens, outputTokens, cachedTokens: usage.cachedReadTokens } };
    },
  };
}

function diagnosisOf({ code, message }: NonNullable<TurnEnd["error"]>, now: number): Diagnosis | undefined {
  if (isKeyRefused(message)) return { kind: "sign-in" };
  const isSpent = (code === 429 || code === 400) && isSpentQuota(message);
  return isSpent ? { kind: "limit", resetAt: resetTimeIn(message, now) } : undefined;
}

/** Google answers a bad key with status 400, and a code in the body that Gemini passes on as its message. */
function isKeyRefused(body: string): boolean {
  return parseJson(errorBody, body)?.error.details.some(({ reason }) => reason === "API_KEY_INVALID") === true;
}
