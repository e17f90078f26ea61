import { join } from "node:path";

/** Holds the credential of the agent that a process runs for. Never the person's. */
export const CREDENTIAL_VARIABLE = "OVERSEER_CREDENTIAL";

/** Where everything lives inside the home. */
export function homePaths(home: string) {
  return {
    endpoint: join(home, "endpoint.json"),
    port: join(home, "port"),
    pulse: join(home, "pulse.json"),
    credential: (role: "person" | "agent") => join(home, "credentials", role),
    signIn: (key: string) => join(home, "credentials", "sign-ins", `${key}.json`),
    store: join(home, "store"),
    archive: (table: string) => join(home, "archive", table),
    transcripts: join(home, "transcripts"),
    log: join(home, "logs", "host.log"),
    baselines: join(home, "baselines"),
    auditLogs: join(home, "logs", "audits"),
    worktrees: (agentId: string) => join(home, "worktrees", agentId),
    pasted: join(home, "pasted"),
    spool: join(home, "spool"),
    waitingDaemons: join(home, "waiting-daemons"),
    claudePlugin: join(home, "claude-plugin"),
    openCodePlugin: join(home, "opencode-plugin", "overseer.mjs"),
    hookTickets: join(home, "hook-tickets"),
    followers: join(home, "followers"),
    agent: (name: string) => join(home, "agents", name),
  };
}
