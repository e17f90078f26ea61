import { z } from "zod";
import type { Agents } from "../../agents/agents";
import { settingsInForce } from "../../agents/settings";
import { type Clock, HOUR_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { writtenLine, writtenText } from "../../base/fields";
import { LIMITS } from "../../base/limits";
import { type Caller, operation, sessionOf } from "../../base/operation";
import { clip } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import type { Ledger } from "../../ledger/ledger";
import type { Settings } from "../../settings/settings";
import type { CheckIns } from "./check-ins";
import { cadenceText, OWN_PACE_MINUTES } from "./plan";
import type { CheckInRecords } from "./records";

// An overseer that loops must not bury the ledger.
export const MOST_AN_HOUR = { "round.reported": 60, "check-in.paced": 6 };
const SUMMARY_LENGTH = 4000;

interface Needs {
  clock: Clock;
  ledger: Ledger;
  settings: Settings;
  cards: Cards;
  agents: Agents;
  checkIns: CheckIns;
  checkInRecords: CheckInRecords;
}

export function checkInTools({ clock, ledger, settings, cards, agents, checkIns, checkInRecords }: Needs) {
  function record(caller: Caller, action: keyof typeof MOST_AN_HOUR, words: { summary: string; reason?: string }) {
    const sessionId = sessionOf(caller);
    if (ledger.countSince(clock.now() - HOUR_MS, action, sessionId) >= MOST_AN_HOUR[action])
      throw new OverseerError("refused", `You have done this ${MOST_AN_HOUR[action]} times in an hour. Stop for now.`);
    ledger.record({ actor: caller.name, action, sessionId, ...words });
  }

  return {
    "overseers.round": operation({
      tool: "round",
      description: "Ends a check-in. With no summary it leaves no trace.",
      callers: ["overseer"],
      input: z.strictObject({
        summary: z.literal("").or(writtenText).optional().describe("What you found or did, for the board."),
        alert: z
          .literal("")
          .or(writtenLine(LIMITS.title))
          .optional()
          .describe("Global overseer only: the title of a card, if the person must look."),
      }),
      output: z.object({ card: z.string().optional(), note: z.string().optional() }),
      handle({ summary, alert }, caller) {
        const found = summary || alert;
        if (!found) return {};
        record(caller, "round.reported", { summary: clip(found, SUMMARY_LENGTH) });
        if (!alert) return {};
        if (agents.get(caller.agent ?? "").scope !== "global")
          return { note: "It is on the board. Only the global overseer's round can raise a card." };
        const sessionId = sessionOf(caller);
        // The title is the key, so the same finding at the next check-in folds into the open card.
        const key = clip(alert, LIMITS.name);
        if (!cards.findOpen("round", key)) cards.requireRoomFor(sessionId);
        const draft = { topic: "round", key, title: alert, body: summary, source: caller.name, sessionId };
        return { card: cards.raise({ kind: "alert", ...draft }).id };
      },
    }),

    "overseers.pace": operation({
      tool: "pace",
      description: "Changes how often your heartbeat comes.",
      callers: ["overseer"],
      input: z.strictObject({
        everyMinutes: z.number().min(OWN_PACE_MINUTES.least).max(OWN_PACE_MINUTES.most),
        reason: writtenLine(LIMITS.title).optional(),
      }),
      output: z.object({ everyMinutes: z.number() }),
      handle({ everyMinutes, reason = "It gave no reason." }, caller) {
        const overseer = agents.get(caller.agent ?? "");
        const pacedFrom = settingsInForce(overseer, settings.read()).heartbeatMinutes;
        if (pacedFrom === 0) throw new OverseerError("refused", "The person has set your heartbeat to never.");
        if (checkIns.planOf(overseer)[0]?.everyMinutes === everyMinutes) return { everyMinutes };
        record(caller, "check-in.paced", { summary: `Set its heartbeat to ${cadenceText(everyMinutes)}`, reason });
        checkInRecords.update(overseer.id, {
          pacedMinutes: everyMinutes === pacedFrom ? null : everyMinutes,
          pacedFrom,
        });
        return { everyMinutes };
      },
    }),
  };
}
