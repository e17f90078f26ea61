import { SECOND_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { stillRunning } from "../base/process-table";
import { notResponding } from "./connection";
import { readEndpoint } from "./endpoint";

// A host closes its server first and then ends its agents, which takes some seconds if they resist.
const STOPPING_LIMIT_MS = 10 * SECOND_MS;

/** Tells a host that is stuck with its server closed, and so keeps the lock, from one that is merely handing over. */
export class UnreachableHost {
  private first: { secret: string; atMs: number } | undefined;

  constructor(
    private readonly home: string,
    private readonly nowMs: () => number,
  ) {}

  /** Call it each time that no host answers. It gives an error once the same living host has refused for too long. */
  async noteRefusal(): Promise<OverseerError | undefined> {
    const endpoint = readEndpoint(this.home);
    if (!endpoint) return undefined;
    if (this.first?.secret !== endpoint.secret) this.first = { secret: endpoint.secret, atMs: this.nowMs() };
    if (this.nowMs() - this.first.atMs < STOPPING_LIMIT_MS) return undefined;
    return (await stillRunning([endpoint])).length > 0 ? notResponding(endpoint) : undefined;
  }

  noteAnswer(): void {
    this.first = undefined;
  }
}

/** For a command, which cannot wait to see which of the two it is. Undefined when the last host's process is gone. */
export async function lingeringHostError(home: string): Promise<OverseerError | undefined> {
  const endpoint = readEndpoint(home);
  if (!endpoint || (await stillRunning([endpoint])).length === 0) return undefined;
  const message = `The host (process ${endpoint.pid}) takes no calls, and may be stopping. If it stays so, end that process.`;
  return new OverseerError("no-host", message);
}
