import { spoolReport } from "../overseer/api/spool";
import { lineageOf } from "../overseer/base/process-table";
import { scrubSecrets } from "../overseer/base/secrets";
import type { RawTerminalReport } from "../overseer/terminals/events";

export async function leaveForNextHost(home: string, requestKey: string, report: RawTerminalReport): Promise<void> {
  const [agent] = await lineageOf(report.pid);
  if (!agent) return;
  const { listener: _leaving, event, ...rest } = report;
  spoolReport(home, requestKey, { ...rest, startedAt: agent.startedAt, event: await scrubbed(event) });
}

/** The spool is storage too, so no secret goes into it. */
async function scrubbed<Value>(value: Value): Promise<Value> {
  if (typeof value === "string") return (await scrubSecrets(value)) as Value;
  if (Array.isArray(value)) return (await Promise.all(value.map(scrubbed))) as Value;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(async ([name, each]) => [
    name,
    name === "call" ? each : await scrubbed(each),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
