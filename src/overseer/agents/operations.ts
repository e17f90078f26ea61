import { z } from "zod";
import { vendorOf } from "../backends/vendors";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id, nothing, pageBySeq, pageOf, pageSize, words } from "../base/fields";
import { homePaths } from "../base/home";
import { LIMITS } from "../base/limits";
import { EVERYONE, operation, PERSON } from "../base/operation";
import { absolutePath } from "../base/paths";
import type { Cards } from "../inbox/cards";
import type { Ledger } from "../ledger/ledger";
import type { Deliveries } from "../sessions/deliveries";
import { type Message, type Messages, messageView, withQuestion, withQuiet } from "../sessions/messages";
import type { Sessions } from "../sessions/sessions";
import type { Turns } from "../sessions/turns";
import type { Archive } from "../store/archive";
import type { Agent } from "./agents";
import { boardTool } from "./board";
import { receiveFiles } from "./folder/received-files";
import type { Models } from "./models";
import type { Roster } from "./roster";
import { agentView, type ViewNeeds, viewAgent } from "./view";
import type { Watchers } from "./watchers";

interface Needs extends ViewNeeds {
  home: string;
  clock: Clock;
  cards: Cards;
  sessions: Sessions;
  deliveries: Deliveries;
  turns: Turns;
  models: Models;
  ledger: Ledger;
  roster: Roster;
  watchers: Watchers;
  messages: Messages;
  messageArchive: Archive<Message>;
}

const named = z.strictObject({ agent: id });

async function receive({ home, clock }: Needs, { id, kind }: Agent, text: string | undefined, files: string[]) {
  if (!text && files.length === 0) throw new OverseerError("invalid", "text: is missing. Give text or files.");
  if (kind === "overseer" && files.length > 0)
    throw new OverseerError("refused", "files: an overseer reads no files. Paste the text.");
  return receiveFiles(homePaths(home).agent(id), files, clock.now());
}

export function agentOperations(needs: Needs) {
  const { settings, ledger, agents, roster, turns, messages, messageArchive } = needs;

  const view = (idOrName: string) => viewAgent(needs, idOrName);

  function setSwitch(name: string, switchedOn: boolean, actor: string) {
    roster.setSwitch(agents.get(name), switchedOn, actor);
    return view(name);
  }

  return {
    "agents.list": operation({
      description: "Lists the standing agents, each with its usage today.",
      callers: EVERYONE,
      input: nothing,
      output: z.object({ items: z.array(agentView), paused: z.boolean() }),
      handle: () => ({ items: agents.all().map((agent) => view(agent.id)), paused: settings.read().paused }),
    }),

    "agents.get": operation({
      description: "Reads one agent, by its name or id.",
      callers: PERSON,
      input: named,
      output: agentView,
      handle: ({ agent }) => view(agent),
    }),

    "board.read": boardTool(needs, () => agents.all().map((agent) => view(agent.id))),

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
      prepare: ({ agent }) => needs.models.findMissingProgram(view(agent).backend),
      handle: (_input, _caller, missing) => ({ missing }),
    }),

    "agents.start": operation({
      description: "Switches an agent on, or tries a failed one again at once.",
      callers: EVERYONE,
      input: named,
      output: agentView,
      prepare: ({ agent }) => needs.models.findMissingProgram(view(agent).backend),
      needsApproval({ agent }) {
        const { name, scope, project, backend, model } = view(agent);
        const change = { agent: name, scope: scope ?? undefined, project: project ?? undefined, backend, model };
        const vendor = vendorOf(backend, settings.read().customBackends);
        return { title: `Switch ${name} on?`, change: { ...change, "sends to": vendor } };
      },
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

    "agents.send": operation({
      description:
        "Sends an agent a message from the person, with copies of `files`. It waits if the agent is not running.",
      callers: PERSON,
      input: named.extend({
        text: words.optional(),
        files: z.array(absolutePath).max(LIMITS.filesPerMessage).default([]),
      }),
      output: agentView,
      prepare: ({ agent, text, files }) => receive(needs, agents.get(agent), text, files),
      handle({ agent, text = "" }, _caller, received) {
        const session = agents.ensureSession(agents.get(agent));
        needs.deliveries.requireRoom(session.id, "person");
        messages.fromPerson(session.id, text, received);
        return view(agent);
      },
    }),

    "agents.messages": operation({
      description:
        "Reads what the person and an agent said to each other, newest first. `isQuiet` marks a routine reply.",
      callers: PERSON,
      input: named.extend({ after: z.int().optional(), limit: pageSize }),
      output: pageOf(messageView, z.int()),
      handle({ agent, after, limit }) {
        const session = agents.findSession(agents.get(agent));
        if (!session) return pageBySeq([], limit);
        const equal = { session_id: session.id };
        const [personsLatest] = messageArchive.page({ limit: 1, equal: { ...equal, sender: "person" } });
        const page = withQuiet(messageArchive.page({ before: after, limit, equal }), personsLatest);
        return pageBySeq(
          page.map((each) => withQuestion(each, each.cardId ? needs.cards.find(each.cardId) : undefined)),
          limit,
        );
      },
    }),
  };
}
