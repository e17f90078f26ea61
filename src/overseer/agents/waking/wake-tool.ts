import { z } from "zod";
import { type Clock, DAY_MS, MINUTE_MS, SECOND_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { writtenLine } from "../../base/fields";
import { LIMITS } from "../../base/limits";
import { operation } from "../../base/operation";
import { scrubSecrets } from "../../base/secrets";
import { plainText } from "../../base/text";
import { duration, durationText, localTime, readTime } from "../../base/times";
import type { Ledger } from "../../ledger/ledger";
import { type PermissionPolicy, policyAllows } from "../../sessions/permission-policy";
import type { Agent, Agents } from "../agents";
import type { OwnWakes } from "./own-wakes";
import { plansOf } from "./plans";
import type { ShellWatches } from "./watches";

const COMMAND_LENGTH = 4000;
const USUAL_COOLDOWN_MS = MINUTE_MS;
const RANGES = {
  once: [MINUTE_MS, 3 * DAY_MS],
  repeat: [MINUTE_MS, 31 * DAY_MS],
  poll: [5 * SECOND_MS, 31 * DAY_MS],
  cooldown: [0, DAY_MS],
} as const;

interface Needs {
  clock: Clock;
  ledger: Ledger;
  agents: Agents;
  ownWakes: OwnWakes;
  shellWatches: ShellWatches;
  policyFor(agent: Agent): PermissionPolicy;
}

// It is run as it is written, so what the card could not show, or the store must not keep, is refused.
const command = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(COMMAND_LENGTH, `must be at most ${COMMAND_LENGTH} characters. Put it in a script`)
  .refine((text) => plainText(text) === text, "must have no control characters")
  .refine(
    async (text) => (await scrubSecrets(text)) === text,
    "must hold no secret. Read it from a file or a variable",
  );

const wakeInput = z
  .strictObject({
    in: duration.describe('Once, after so long, such as "20m". From 1 minute to 3 days.'),
    at: z.string().max(100).describe('Once, at a local time, such as "14:30", "tomorrow 9am" or "2030-01-31 09:00".'),
    every: duration.describe('Repeats, such as "6h". With watch, how often the command is run.'),
    watch: command.describe(
      "A shell command, run with no model. Each line that it prints wakes you. With every, a change in its output does. A filter must not buffer: use grep --line-buffered.",
    ),
    cooldown: duration.describe("The least time between two wakes by this watch. By default 1m."),
    note: writtenLine(LIMITS.title).describe("What it is for. It replaces a wake with the same note."),
  })
  .partial();

function within(field: string, lengthMs: number, range: keyof typeof RANGES): number {
  const [least, most] = RANGES[range];
  if (lengthMs >= least && lengthMs <= most) return lengthMs;
  const fromNow = range === "once" ? " from now" : "";
  throw new OverseerError(
    "invalid",
    `${field}: must be between ${durationText(least)} and ${durationText(most)}${fromNow}.`,
  );
}

function waitUntil(at: string, now: number): number {
  const time = readTime(at, now);
  if (time !== undefined) return within("at", time - now, "once");
  throw new OverseerError(
    "invalid",
    `at: write it like 14:30, tomorrow 9am or ${localTime(now).slice(0, 16)}, which is now.`,
  );
}

export function wakeTool(needs: Needs) {
  const { clock, ledger, agents, ownWakes, shellWatches, policyFor } = needs;

  function set(agent: Agent, { in: inMs, at, every, watch, cooldown, note }: z.output<typeof wakeInput>): string {
    const ways = [inMs, at, watch ?? every].filter((given) => given !== undefined);
    if (ways.length !== 1) throw new OverseerError("invalid", "input: give one of in, at, every or watch.");
    if (!watch && cooldown !== undefined) throw new OverseerError("invalid", "cooldown: only a watch has one.");
    if (watch) {
      const everyMs = every === undefined ? null : within("every", every, "poll");
      const cooldownMs = within("cooldown", cooldown ?? USUAL_COOLDOWN_MS, "cooldown");
      const { folder } = policyFor(agent);
      return shellWatches.set({ agentId: agent.id, command: watch, folder, everyMs, cooldownMs, note: note ?? null });
    }
    const once = () => (at === undefined ? within("in", inMs ?? 0, "once") : waitUntil(at, clock.now()));
    const waitMs = every === undefined ? once() : within("every", every, "repeat");
    return ownWakes.set(agent, { waitMs, repeats: every !== undefined, note: note ?? null });
  }

  return operation({
    tool: "wake",
    toolEffect: "runs",
    description: "Sets when you are next woken: once, repeatedly, or by a command's output. With none set, in an hour.",
    callers: ["agent"],
    isListedFor: (agentId) => agents.find(agentId ?? "")?.kind === "agent",
    input: wakeInput,
    output: z.object({ id: z.string(), when: z.string(), next: z.string().optional() }),
    handle(input, { agent: agentId, name, sessionId }) {
      const agent = agents.find(agentId ?? "");
      if (agent?.kind !== "agent") throw new OverseerError("refused", "Only a standing agent can be woken.");
      const id = set(agent, input);
      const when = plansOf(needs, agent).find((each) => each.id === id)?.when ?? "";
      const watch = shellWatches.find(id);
      if (!watch) return { id, when };
      ledger.record({
        actor: name,
        action: "watch.set",
        summary: `Set a watch, ${when}`,
        detail: watch.command,
        sessionId,
      });
      const mayRun = watch.isGranted || policyAllows(policyFor(agent), { kind: "execute", command: watch.command });
      return { id, when, next: mayRun ? undefined : "It starts once the person allows it." };
    },
  });
}
