import type { PermissionRequest, TurnListener } from "../backends/acp-session";
import { type Cancel, type Clock, MINUTE_MS } from "../base/clock";
import type { PermissionRequests } from "./permission-requests";
import type { Run } from "./run";
import { TurnRecord } from "./turn-record";
import type { Turns } from "./turns";

// Longer than an overseer has for a reply. Without a limit, one hung turn would keep every later message out.
const SILENCE_LIMIT_MINUTES = 35;

interface Needs {
  clock: Clock;
  turns: Turns;
  permissionRequests: PermissionRequests;
}

/** One turn as it happens: what the agent says and asks, and whether it has gone silent. Once closed it changes nothing. */
export class LiveTurn implements TurnListener {
  private readonly record: TurnRecord;
  private arrived = false;
  private closed = false;
  private openRequests = 0;
  private cancelLimit: Cancel | undefined;

  constructor(
    private readonly run: Run,
    private readonly needs: Needs,
  ) {
    this.record = new TurnRecord((kind, text) => needs.turns.write(run.sessionId, kind, text));
  }

  /** Resolves to everything that the agent said. */
  async take(prompt: string): Promise<string> {
    const { run, needs } = this;
    needs.turns.write(run.sessionId, "prompt", prompt);
    this.restartLimit();
    const stopReason = await run.prompt(prompt, this);
    const reply = await this.close();
    if (stopReason !== "end_turn") needs.turns.write(run.sessionId, "notice", `The turn ended early (${stopReason}).`);
    return reply;
  }

  close(): Promise<string> {
    this.closed = true;
    this.cancelLimit?.();
    return this.record.finish();
  }

  onActivity(): void {
    if (this.closed) return;
    this.restartLimit();
    if (!this.arrived) this.needs.turns.noteArrival(this.run.sessionId);
    this.arrived = true;
  }

  onText(text: string): void {
    this.onActivity();
    if (!this.closed) this.record.addText(text);
  }

  onToolCall(title: string): void {
    this.onActivity();
    if (!this.closed) this.record.addToolCall(title);
  }

  async onPermission(request: PermissionRequest): Promise<number | undefined> {
    this.openRequests++;
    try {
      this.onActivity();
      return await this.needs.permissionRequests.ask(this.run.sessionId, request, () => !this.closed);
    } finally {
      this.openRequests--;
      this.onActivity();
    }
  }

  /** Waiting for the person is not silence. */
  private restartLimit(): void {
    this.cancelLimit?.();
    if (this.openRequests > 0) return;
    this.cancelLimit = this.needs.clock.after(SILENCE_LIMIT_MINUTES * MINUTE_MS, () =>
      this.run.giveUp(`was silent for ${SILENCE_LIMIT_MINUTES} minutes in the middle of a turn`),
    );
  }
}
