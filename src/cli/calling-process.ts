import type { Credential } from "../overseer/api/connection";
import { HEADERS } from "../overseer/api/endpoint";
import { CREDENTIAL_VARIABLE } from "../overseer/base/home";
import { MARKER_VARIABLE } from "../overseer/base/process-members";

/** With these the host can see that an agent ran us, and then lends us only that agent's rights. */
export function callingProcessHeaders(): Record<string, string> {
  const run = /^(?:run|audit|commands)-[\w-]{1,80}$/.exec(process.env[MARKER_VARIABLE] ?? "")?.[0];
  const agentPid = inheritedAgentPid();
  return {
    [HEADERS.pid]: String(process.pid),
    ...(run && { [HEADERS.run]: run }),
    ...(agentPid && { [HEADERS.agentPid]: String(agentPid) }),
  };
}

/** The credential of the agent that we run for, if it gave us one, and otherwise the home's file. */
export function credentialOr(file: "person" | "agent"): Credential {
  const secret = process.env[CREDENTIAL_VARIABLE];
  return secret ? { secret } : file;
}

/** The managed run that started us. */
export function inheritedRun(): string | undefined {
  return /^run-\w{1,40}$/.exec(process.env[MARKER_VARIABLE] ?? "")?.[0];
}

/** Claude Code names itself to everything that it starts. */
export function inheritedAgentPid(): number | undefined {
  return pidIn("CLAUDE_PID");
}

export function pidIn(variable: string): number | undefined {
  return /^[1-9]\d{0,9}$/.test(process.env[variable] ?? "") ? Number(process.env[variable]) : undefined;
}
