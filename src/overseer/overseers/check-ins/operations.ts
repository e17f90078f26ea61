import { z } from "zod";
import type { Agent, Agents } from "../../agents/agents";
import { settingsInForce } from "../../agents/settings";
import { OverseerError } from "../../base/errors";
import { id } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import type { Interrupts } from "../../inbox/interrupts";
import type { Ledger } from "../../ledger/ledger";
import { dueAtOf, type Wakes } from "../../schedules/wakes";
import { cadenceMinutes, type Settings } from "../../settings/settings";
import type { Purview } from "../purview";
import type { CheckIns } from "./check-ins";
import { cadenceText, checkIn, checkInKind, costText, planCheckIns, turnsADay } from "./plan";
import type { CheckInRecords } from "./records";

export const MOST_EXTRAS = 10;
const MANY_TURNS_A_DAY = 200;

interface Needs {
  ledger: Ledger;
  settings: Settings;
  agents: Agents;
  wakes: Wakes;
  purview: Purview;
  interrupts: Interrupts;
  checkIns: CheckIns;
  checkInRecords: CheckInRecords;
}

const named = z.strictObject({ agent: id });
const schedule = z.object({
  items: z.array(checkIn.extend({ cadence: z.string(), nextAt: z.number().nullable() })),
  turnsADay: z.int(),
  skipsWhenQuiet: z.boolean(),
  /** Those two in words. */
  cost: z.string(),
  interrupts: z.object({ usedToday: z.int(), perDay: z.int() }),
  warnings: z.array(z.string()),
});

export function checkInOperations(needs: Needs) {
  const { ledger, settings, agents, wakes, purview, interrupts, checkIns, checkInRecords } = needs;

  function overseerNamed(name: string): Agent {
    const agent = agents.get(name);
    if (agent.kind === "overseer") return agent;
    throw new OverseerError("refused", `agent: ${agent.name} is not an overseer, so it has no check-ins.`);
  }

  /** The times come from the wakes that will really fire. */
  function scheduleOf(overseer: Agent): z.infer<typeof schedule> {
    checkIns.reconcile();
    const plan = checkIns.planOf(overseer);
    const dueAt = new Map(wakes.of(overseer.id).map((wake) => [wake.id, dueAtOf(wake)]));
    const turns = turnsADay(plan);
    const skipsWhenQuiet = checkIns.skipsWhenQuiet(overseer);
    const whyAway = purview.whyAway(overseer);
    const inForce = settingsInForce(overseer, settings.read());
    const warnings = [
      turns === 0 && "Its heartbeat is 0, so it never wakes by itself. It still gets questions and alerts.",
      turns > 0 &&
        whyAway &&
        `${whyAway} Its check-ins ${overseer.switchedOn ? "wait for it" : "start when you switch it on"}.`,
      turns > MANY_TURNS_A_DAY && `Each check-in is a paid turn, and this is up to ${turns} a day.`,
      turns > inForce.turns &&
        `Its check-ins could use up its ${inForce.turns} turns a day, and leave none for questions.`,
    ];
    return {
      items: plan.map((each) => ({
        ...each,
        cadence: cadenceText(each.everyMinutes),
        nextAt: dueAt.get(each.id) ?? null,
      })),
      turnsADay: turns,
      skipsWhenQuiet,
      cost: costText(turns, skipsWhenQuiet),
      interrupts: { usedToday: interrupts.usedToday(overseer.id), perDay: inForce.interruptBudget },
      warnings: warnings.filter((warning) => typeof warning === "string"),
    };
  }

  function changed(overseer: Agent, actor: string, summary: string) {
    ledger.record({ actor, action: "check-in.changed", summary, sessionId: agents.findSession(overseer)?.id });
    return scheduleOf(overseer);
  }

  return {
    "checkIns.list": operation({
      description: "Shows an overseer's check-ins as they are scheduled.",
      callers: PERSON,
      input: named,
      output: schedule,
      handle: ({ agent }) => scheduleOf(overseerNamed(agent)),
    }),

    "checkIns.estimate": operation({
      description:
        "Says how many turns a day a new overseer's check-ins would take, by default at the fleet's heartbeat.",
      callers: PERSON,
      input: z.strictObject({ heartbeatMinutes: cadenceMinutes.nullable().default(null) }),
      output: schedule.pick({ turnsADay: true, cost: true }).extend({ everyMinutes: z.int(), cadence: z.string() }),
      handle({ heartbeatMinutes }) {
        const [fleet, own] = [settings.read(), { heartbeatMinutes, reviewMinutes: null }];
        const turns = turnsADay(planCheckIns({ agentId: "", fleet, own, pacedMinutes: null, extras: [] }));
        const everyMinutes = heartbeatMinutes ?? fleet.heartbeatMinutes;
        // It has the stock job, whose quiet check-ins are skipped.
        return { turnsADay: turns, cost: costText(turns, true), everyMinutes, cadence: cadenceText(everyMinutes) };
      },
    }),

    "checkIns.add": operation({
      description: "Gives an overseer one more check-in, beside its heartbeat and its review.",
      callers: PERSON,
      input: named.extend({ kind: checkInKind, everyMinutes: cadenceMinutes.refine(Boolean, "must be at least 1") }),
      output: schedule,
      handle({ agent, kind, everyMinutes }, caller) {
        const overseer = overseerNamed(agent);
        const what = `a ${kind} ${cadenceText(everyMinutes)}`;
        if (checkIns.planOf(overseer).some((each) => each.kind === kind && each.everyMinutes === everyMinutes))
          throw new OverseerError("refused", `everyMinutes: ${overseer.name} has ${what} already.`);
        if (checkInRecords.extrasOf(overseer.id).length >= MOST_EXTRAS)
          throw new OverseerError("refused", `${overseer.name} has ${MOST_EXTRAS} extra check-ins. Remove one first.`);
        checkInRecords.addExtra(overseer.id, { kind, everyMinutes });
        return changed(overseer, caller.name, `Gave ${overseer.name} ${what}`);
      },
    }),

    "checkIns.remove": operation({
      description: "Removes one of an overseer's extra check-ins.",
      callers: PERSON,
      input: named.extend({ checkIn: id }),
      output: schedule,
      handle(input, caller) {
        const overseer = overseerNamed(input.agent);
        const found = checkIns.planOf(overseer).find((each) => each.id === input.checkIn);
        if (!found) throw new OverseerError("not-found", `checkIn: ${overseer.name} has no such check-in.`);
        const { kind, setBy, everyMinutes } = found;
        if (setBy !== "extra")
          throw new OverseerError("refused", `checkIn: the ${kind} cannot be removed. Set ${kind}Minutes to 0.`);
        checkInRecords.removeExtra(found.id);
        return changed(overseer, caller.name, `Removed ${overseer.name}'s ${kind} ${cadenceText(everyMinutes)}`);
      },
    }),

    "checkIns.now": operation({
      description: "Has an overseer check in at once, even if nothing has happened.",
      callers: PERSON,
      input: named,
      output: schedule,
      handle({ agent }, caller) {
        const overseer = overseerNamed(agent);
        const whyAway = purview.whyAway(overseer);
        if (whyAway) throw new OverseerError("refused", `${overseer.name} cannot check in. ${whyAway}`);
        checkIns.askFor(overseer);
        return changed(overseer, caller.name, `Asked ${overseer.name} to check in`);
      },
    }),
  };
}
