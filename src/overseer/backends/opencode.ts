import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { HOUR_MS } from "../base/clock";
import { type Backend, installedFrom, MCP_SERVER_NAME } from "./backend";
import { openCodeServer } from "./opencode-server";
import { parseJson } from "./parse-json";
import type { Quirks, QuirksContext } from "./quirks";

export const opencode: Backend = {
  label: "OpenCode",
  command: "opencode",
  args: ["acp"],
  env: {
    // No plugins, which are its hooks, and no instructions or skills from the person's Claude Code.
    OPENCODE_PURE: "1",
    OPENCODE_DISABLE_CLAUDE_CODE: "1",
    // It installs packages into a project's .opencode folder when it reads one.
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  },
  ...installedFrom("opencode-ai@1.19.5"),
  signInAdvice: "Sign in with: opencode auth login",
  signInArgs: ["auth", "login"],
  quirks,
};

const AGENT = "overseer";
const providerError = z.object({ errorName: z.literal("APIError") });

async function quirks({ request, env, filesFolder }: QuirksContext): Promise<Quirks> {
  const briefingFile = join(filesFolder, "briefing.md");
  const change = request.readOnly ? "deny" : "ask";
  // An edit there is still asked about, as an edit.
  const outside = { "*": "ask", ...(request.ownFolder && { [join(request.ownFolder, "*")]: "allow" }) };
  // The last match wins. Denying the rest hides the tools of the person's MCP servers.
  const permission = {
    "*": "deny",
    read: { "*": "allow", "*.env": "ask", "*.env.*": "ask" },
    ...{ grep: "allow", glob: "allow", todowrite: "allow", [`${MCP_SERVER_NAME}_*`]: "allow" },
    ...Object.fromEntries((request.servers ?? []).map((name) => [`${name}_*`, change])),
    ...{ edit: change, bash: change, webfetch: change, external_directory: outside, doom_loop: "ask" },
  };
  const config = {
    ...inheritedConfig(env),
    instructions: [briefingFile],
    agent: { [AGENT]: { mode: "primary", permission } },
    default_agent: AGENT,
    snapshot: false,
    // The person's own setting may publish every conversation.
    share: "disabled",
    // Otherwise a tool call that waits for an answer fails after a minute.
    experimental: { mcp_timeout: HOUR_MS },
  };
  const [server, trace] = await Promise.all([openCodeServer(request.cwd), comingTrace(request.cwd)]);
  return {
    args: server.args,
    env: { ...server.env, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    files: { [briefingFile]: request.briefing },
    briefedByFile: true,
    mode: AGENT,
    async afterOpen() {
      if (trace) await rm(trace, { force: true });
    },
    async review({ sessionId, error }) {
      const review = await server.reviewTurn(sessionId);
      if (!error) return { ...review, failure: undefined };
      const isProviders = providerError.safeParse(error.data).success;
      return { ...review, failure: review.failure ?? (isProviders ? { kind: "provider" } : undefined) };
    },
  };
}

/** It notes the project's id in the git folder as it starts, and works it out again when the note is gone. */
async function comingTrace(folder: string): Promise<string | undefined> {
  try {
    const { simpleGit } = await import("simple-git");
    const gitFolder = await simpleGit({ baseDir: folder, timeout: { block: 2000 } }).revparse(["--git-common-dir"]);
    const note = resolve(folder, gitFolder, "opencode");
    return existsSync(note) ? undefined : note;
  } catch {
    return undefined;
  }
}

/** The person may name their provider there. */
function inheritedConfig(env: NodeJS.ProcessEnv): object {
  return parseJson(z.looseObject({}), env.OPENCODE_CONFIG_CONTENT ?? "") ?? {};
}
