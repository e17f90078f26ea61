import { z } from "zod";
import type { Agents } from "../../agents/agents";
import type { Models } from "../../agents/models";
import { OverseerError } from "../../base/errors";
import { id, writtenText } from "../../base/fields";
import { EVERYONE, operation, PERSON } from "../../base/operation";
import type { Sessions } from "../../sessions/sessions";
import type { Settings } from "../../settings/settings";
import { agentMeant } from "../whose";
import type { OneOffs } from "./one-offs";
import type { Peers } from "./peers";
import { chooseRunsOn } from "./runs-on";

const LISTED = 20;

interface Needs {
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
  models: Models;
  oneOffs: OneOffs;
  peers: Peers;
}

const made = z.object({ id: z.string(), name: z.string(), backend: z.string(), model: z.string().nullable() });

export function copyOperations(needs: Needs) {
  const { sessions, agents, oneOffs, peers } = needs;
  return {
    "copies.create": operation({
      tool: "copy",
      toolEffect: "runs",
      description:
        "Starts a read-only copy of you that knows what you know, and reports back. A standing-peer is a new overseer.",
      callers: EVERYONE,
      isListedFor: (agentId) => agentId !== undefined,
      input: z.strictObject({
        agent: id.optional().describe("Leave it out."),
        kind: z.enum(["one-off", "standing-peer"]).default("one-off"),
        job: writtenText.optional().describe("A one-off copy's one job."),
        backend: id.optional(),
        model: id.optional(),
      }),
      output: made,
      async prepare(input, _abandoned, callerOf) {
        const source = agentMeant(needs, input.agent, callerOf());
        const isPeer = input.kind === "standing-peer";
        if (isPeer) peers.requireRoom(source);
        if (isPeer && input.job)
          throw new OverseerError("invalid", "job: a standing peer has its maker's, and only the person changes that.");
        return {
          carried: isPeer ? undefined : await oneOffs.gather(source),
          ...(await chooseRunsOn(needs, source, input)),
        };
      },
      handle({ agent, job }, caller, { carried, ...runsOn }) {
        const source = agentMeant(needs, agent, caller);
        if (!carried) return { ...peers.make(source, runsOn, caller.name), ...runsOn };
        const worker = oneOffs.start(source, { ...runsOn, ...carried, job }, caller);
        return { id: worker.id, name: sessions.get(worker.sessionId).name, ...runsOn };
      },
    }),

    "copies.list": operation({
      description: "Lists an agent's latest one-off copies, and its standing peers.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({
        items: z.array(
          made.extend({ job: z.string(), state: z.string(), result: z.string().nullable(), createdAt: z.number() }),
        ),
        peers: z.array(z.object({ id: z.string(), name: z.string(), switchedOn: z.boolean() })),
        /** The name of the overseer whose budget it spends from, if it is a peer itself. */
        paidBy: z.string().nullable(),
      }),
      handle(input) {
        const agent = agents.get(input.agent);
        return {
          items: oneOffs.of(agent, LISTED).flatMap((worker) => {
            const session = sessions.find(worker.sessionId);
            return session ? { ...worker, name: session.name, job: session.subject ?? "" } : [];
          }),
          peers: peers.all().filter(({ madeBy }) => madeBy === agent.id),
          paidBy: (agent.paidBy && agents.find(agent.paidBy)?.name) ?? null,
        };
      },
    }),
  };
}
