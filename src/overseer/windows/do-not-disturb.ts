import { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { DueAt } from "../base/reconcile";
import { localTime, readDeadline } from "../base/times";
import type { Ledger } from "../ledger/ledger";
import type { Settings } from "../settings/settings";

const LONGEST_DAYS = 30;

interface Needs {
  clock: Clock;
  settings: Settings;
}

export function isUndisturbed({ clock, settings }: Needs): boolean {
  return (settings.read().doNotDisturbUntil ?? 0) > clock.now();
}

/** Clearing it is the change that has each window redraw, and claim what came meanwhile. */
export function reconcileDoNotDisturb(needs: Needs): DueAt {
  if (isUndisturbed(needs)) return needs.settings.read().doNotDisturbUntil ?? undefined;
  needs.settings.write("doNotDisturbUntil", null);
  return undefined;
}

export function doNotDisturbOperations({ clock, settings, ledger }: Needs & { ledger: Ledger }) {
  function endOf(typed: string): number {
    const now = clock.now();
    const at = readDeadline(typed, now);
    if (at !== undefined && at > now && at <= now + LONGEST_DAYS * DAY_MS) return at;
    const examples = "45m, 2h, 17:00 or tomorrow 9am";
    throw new OverseerError("invalid", `until: give a time in the next ${LONGEST_DAYS} days, such as ${examples}.`);
  }

  return {
    "inbox.doNotDisturb": operation({
      description: "Holds back every notification and page for a while or until a time, or with null ends that.",
      callers: PERSON,
      input: z.strictObject({ until: id.nullable() }),
      output: z.object({ until: z.number().nullable() }),
      handle(input, caller) {
        const until = input.until === null ? null : endOf(input.until);
        const summary = until === null ? "Ended do-not-disturb" : `Set do-not-disturb until ${localTime(until)}`;
        if (settings.write("doNotDisturbUntil", until))
          ledger.record({ actor: caller.name, action: "setting.changed", summary });
        return { until };
      },
    }),
  };
}
