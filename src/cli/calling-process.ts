import { HEADERS } from "../overseer/api/endpoint";
import { MARKER_VARIABLE } from "../overseer/base/process-members";

/** With these the host can see that an agent ran us, and then lends us only that agent's rights. */
export function callingProcessHeaders(): Record<string, string> {
  const run = inheritedRun();
  const agentPid = inheritedAgentPid();
  return {
    [HEADERS.pid]: String(process.pid),
    ...(run && { [HEADERS.run]: run }),
    ...(agentPid && { [HEADERS.agentPid]: String(agentPid) }),
  };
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
