import { z } from "zod";
import { EDITOR_BACKEND } from "../backends/editor";
import { findCommand } from "../backends/find-command";
import type { Clock } from "../base/clock";
import { messageOf, OverseerError } from "../base/errors";
import { id, nothing, pageBySeq, pageOf, pageSize, words } from "../base/fields";
import { EVERYONE, operation, PERSON } from "../base/operation";
import type { Cards } from "../inbox/cards";
import type { Ledger } from "../ledger/ledger";
import type { Failures } from "../sessions/failures";
import { type Message, type Messages, messageRow } from "../sessions/messages";
import type { Sessions } from "../sessions/sessions";
import type { Turns } from "../sessions/turns";
import type { Settings } from "../settings/settings";
import type { Usage } from "../spend/usage";
import type { Archive } from "../store/archive";
import type { Trust } from "../windows/windows";
import type { Agents } from "./agents";
import { boardTool } from "./board";
import { backendOf } from "./keeping";
import type { Models } from "./models";
import { agentView, viewOf } from "./view";

interface Needs {
  clock: Clock;
  cards: Cards;
  settings: Settings;
  sessions: Sessions;
  turns: Turns;
  usage: Usage;
  models: Models;
  ledger: Ledger;
  agents: Agents;
  failures: Failures;
  messages: Messages;
  messageArchive: Archive<Message>;
  /** The environment in which backends are looked for. */
  env: NodeJS.ProcessEnv;
  trust(): Trust;
}

const named = z.strictObject({ agent: id });

export function agentOperations(needs: Needs) {
  const { clock, settings, ledger, agents, sessions, turns, usage, failures, messages, messageArchive, env, trust } =
    needs;

  function view(name: string) {
    const agent = agents.get(name);
    const session = agents.findSession(agent);
    return viewOf({ agent, session, fleet: settings.read(), trust: trust(), today: usage.today(session?.id ?? null) });
  }

  async function findMissingProgram(name: string) {
    const backend = backendOf(agents.get(name), settings.read());
    if (backend === EDITOR_BACKEND) return null;
    return findCommand(backend, env).then(
      () => null,
      (error: unknown) => ({
        message: messageOf(error),
        installCommand: backend.installCommand ?? null,
        pinnedPackage: backend.pinnedPackage ?? null,
        backend: view(name).backend,
      }),
    );
  }

  function setSwitch(name: string, switchedOn: boolean, actor: string) {
    const agent = agents.get(name);
    const sessionId = agents.ensureSession(agent).id;
    // Switching on again is how the person says "try now".
    failures.clear(sessionId, switchedOn ? "It was started again." : "It was switched off.");
    if (switchedOn) sessions.update(sessionId, { switchedOnAt: clock.now() });
    if (agents.update(agent, { switchedOn })) {
      const summary = `Switched ${agent.name} ${switchedOn ? "on" : "off"}`;
      ledger.record({ actor, action: switchedOn ? "agent.started" : "agent.stopped", summary, sessionId });
    }
    return view(name);
  }

  return {
    "agents.list": operation({
      description: "Lists the standing agents.",
      callers: EVERYONE,
      input: nothing,
      output: z.object({ items: z.array(agentView), paused: z.boolean() }),
      handle: () => ({ items: agents.all().map((agent) => view(agent.name)), paused: settings.read().paused }),
    }),

    "board.read": boardTool(needs, () => agents.all().map((agent) => view(agent.name))),

    "agents.check": operation({
      description: "Says what must be installed before an agent can start, if anything.",
      callers: PERSON,
      input: named,
      output: z.object({
        missing: z
          .object({
            message: z.string(),
            backend: z.string(),
            installCommand: z.string().nullable(),
            /** What Overseer can install for it, in its own home. */
            pinnedPackage: z.string().nullable(),
          })
          .nullable(),
      }),
      prepare: ({ agent }) => findMissingProgram(agent),
      handle: (_input, _caller, missing) => ({ missing }),
    }),

    "agents.start": operation({
      description: "Switches an agent on, or tries a failed one again at once.",
      callers: PERSON,
      input: named,
      output: agentView,
      prepare: ({ agent }) => findMissingProgram(agent),
      handle({ agent }, caller, missing) {
        if (missing) throw new OverseerError("refused", missing.message);
        return setSwitch(agent, true, caller.name);
      },
    }),

    "agents.stop": operation({
      description: "Switches an agent off and ends its processes.",
      callers: PERSON,
      input: named,
      output: agentView,
      handle: ({ agent }, caller) => setSwitch(agent, false, caller.name),
    }),

    "agents.cancel": operation({
      description: "Stops the turn that an agent is taking, and leaves it switched on.",
      callers: PERSON,
      input: named,
      output: agentView,
      handle({ agent }, caller) {
        const { name, sessionId, state } = view(agent);
        if (!sessionId || !turns.askToCancel(sessionId))
          throw new OverseerError("refused", `${name} has no turn to stop: its state is ${state}.`);
        ledger.record({ actor: caller.name, action: "turn.cancelled", summary: `Stopped ${name}'s turn`, sessionId });
        return view(agent);
      },
    }),

    "agents.set": operation({
      description: "Changes an agent's backend, model or job. Null puts the default back.",
      callers: PERSON,
      input: named.extend({ backend: id.nullish(), model: id.nullish(), job: words.nullish() }),
      output: agentView,
      async prepare({ agent, backend = agents.get(agent).backend, model }) {
        if (model) await needs.models.requireOffered(backend ?? settings.read().backend, model);
      },
      handle({ agent: name, ...change }, caller) {
        const agent = agents.get(name);
        if (agents.update(agent, change)) {
          if (change.backend) backendOf(agents.get(name), settings.read());
          const summary = `Changed the ${Object.keys(change).join(", ")} of ${agent.name}`;
          const detail = Object.entries(change)
            .map(([key, value]) => `${key}: ${value ?? "default"}`)
            .join("\n");
          ledger.record({ actor: caller.name, action: "agent.changed", summary, detail });
        }
        return view(name);
      },
    }),

    "agents.send": operation({
      description: "Sends an agent a message from the person, which waits if the agent is not running.",
      callers: PERSON,
      input: named.extend({ text: words }),
      output: agentView,
      handle({ agent, text }) {
        messages.fromPerson(agents.ensureSession(agents.get(agent)).id, text);
        return view(agent);
      },
    }),

    "agents.messages": operation({
      description: "Reads what the person and an agent said to each other, newest first.",
      callers: PERSON,
      input: named.extend({ after: z.int().optional(), limit: pageSize }),
      output: pageOf(messageRow, z.int()),
      handle({ agent, after, limit }) {
        const session = agents.findSession(agents.get(agent));
        return pageBySeq(
          session ? messageArchive.page({ before: after, limit, equal: { session_id: session.id } }) : [],
          limit,
        );
      },
    }),
  };
}
