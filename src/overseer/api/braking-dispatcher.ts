import { z } from "zod";
import type { Clock } from "../base/clock";
import { codeOf, messageOf, OverseerError } from "../base/errors";
import type { Operation } from "../base/operation";
import type { Runs } from "../sessions/runs";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { Changes } from "./changes";
import { type Call, Dispatcher, type RequestApproval } from "./dispatcher";

const pauseInput = z.object({ key: z.literal("paused"), value: z.boolean() });

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  runs: Runs;
  changes: Changes;
  requestApproval: RequestApproval;
}

/** Lets the person stop work whatever the disk does, since an agent may be what is filling it. */
export class BrakingDispatcher extends Dispatcher {
  private refusedPause: Call | undefined;

  constructor(
    table: Record<string, Operation>,
    private readonly needs: Needs,
  ) {
    super(table, needs.store, needs.clock, needs.requestApproval);
  }

  override async call(call: Call): Promise<unknown> {
    const paused = call.name === "settings.set" ? pauseInput.safeParse(call.input).data?.value : undefined;
    const stopsWork = paused === true || call.name === "agents.stop";
    try {
      const output = await super.call({ ...call, mayUseReserve: stopsWork });
      if (paused !== undefined) this.keepInMemory(undefined);
      return output;
    } catch (error) {
      if (!stopsWork || codeOf(error) !== "storage") throw error;
      if (!paused) throw new OverseerError("storage", `${messageOf(error)} Pausing everything works even so.`);
      this.keepInMemory(call);
      // Not left to the keeper, which needs a store that it can read.
      void this.needs.runs.stopAll();
      const warning = "Everything is paused, but the pause is not saved yet, and ends if the host restarts first.";
      throw new OverseerError("storage", `${warning} ${messageOf(error)}`);
    }
  }

  /** A step of the keeper's. */
  async saveRefusedPause(): Promise<undefined> {
    const pause = this.refusedPause;
    if (!pause) return;
    const abandoned = new AbortController().signal;
    await super.call({ ...pause, abandoned, mayUseReserve: true });
    if (this.refusedPause === pause) this.keepInMemory(undefined);
  }

  private keepInMemory(pause: Call | undefined): void {
    if (pause === this.refusedPause) return;
    this.refusedPause = pause;
    this.needs.settings.hasUnsavedPause = pause !== undefined;
    this.needs.changes.announce(["settings"]);
  }
}
