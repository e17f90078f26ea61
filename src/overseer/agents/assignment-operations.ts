import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, path } from "../base/fields";
import { EVERYONE, operation, PERSON } from "../base/operation";
import { oneLine } from "../base/text";
import type { Ledger } from "../ledger/ledger";
import { session, sessionMark } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Agent, Agents } from "./agents";
import type { Assignments } from "./assignments";
import { NAME_LENGTH } from "./names";
import { isPinnedTo, type Watchers } from "./watchers";

interface Needs {
  ledger: Ledger;
  sessions: Sessions;
  agents: Agents;
  watchers: Watchers;
  assignments: Assignments;
}

const watcher = z.object({ id: z.string(), name: z.string() }).nullable();

export function assignmentOperations({ ledger, sessions, agents, watchers, assignments }: Needs) {
  /** A name or an id, which may follow `custom:`, or `project:` and a path. */
  function overseerOf(slotId: string): Agent {
    const [, project] = /^project:(.+)$/s.exec(slotId) ?? [];
    const found = agents.find(slotId) ?? agents.all().find((agent) => agent.project === project);
    if (found || !project) return found ?? agents.get(slotId.replace(/^custom:/, ""));
    throw new OverseerError("not-found", `slotId: the project "${oneLine(project, 200)}" has no overseer.`);
  }

  const watcherOf = (sessionId: string) => ({ watcher: watchers.watcherFor(sessions.get(sessionId)) ?? null });

  return {
    "overseers.assign": operation({
      description: "Pins a session to a running overseer, or with null lets it fall back.",
      callers: EVERYONE,
      input: z.strictObject({ sessionId: id, slotId: path.nullable() }),
      output: z.object({ watcher }),
      needsApproval({ sessionId, slotId }) {
        const found = assignments.findSession(sessionId);
        const name = found?.name ?? sessionId;
        const overseer = slotId === null ? null : overseerOf(slotId).name;
        const title = overseer ? `Assign ${name} to ${overseer}?` : `Unassign ${name}?`;
        return { title, change: { session: found?.id ?? sessionId, overseer } };
      },
      handle({ sessionId, slotId }, caller) {
        const found = slotId === null ? assignments.findSession(sessionId) : assignments.getSession(sessionId);
        if (!found) return { watcher: null };
        if (slotId === null) assignments.unassign(found, caller.name);
        else assignments.assign(found, overseerOf(slotId), caller.name);
        return watcherOf(found.id);
      },
    }),

    "overseers.sessions": operation({
      description: "Lists the live sessions that an overseer watches, and those that move to it once it is running.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: z.object({
        items: z.array(
          session.pick({ id: true, name: true, project: true, state: true }).extend({ isPinned: z.boolean() }),
        ),
        planned: z.array(z.object({ sessionId: z.string(), name: z.string() })),
      }),
      handle({ agent }) {
        const overseer = agents.get(agent);
        // One that is off watches nothing, and still has its pins.
        const pinned = sessions.where("state <> 'ended' AND assigned_to = ?", [overseer.id]);
        const shown = overseer.switchedOn ? watchers.sessionsOf(overseer) : pinned;
        const items = shown.map((each) => ({ ...each, isPinned: isPinnedTo(each, overseer) }));
        return { items, planned: assignments.planned(overseer) };
      },
    }),

    "overseers.template": operation({
      description: "Suggests the name, purpose and project of an overseer modelled on a session.",
      callers: PERSON,
      input: z.strictObject({ session: id }),
      output: z.object({ name: z.string(), purpose: z.string().nullable(), project: z.string().nullable() }),
      handle(input) {
        const { name, subject, project } = assignments.getSession(input.session);
        return { name: `${oneLine(name, NAME_LENGTH - 9)} overseer`, purpose: subject || null, project };
      },
    }),

    "sessions.mark": operation({
      description: "Marks a session as mine (never handed off) or ignore, or with null clears the mark.",
      callers: PERSON,
      input: z.strictObject({ session: id, mark: sessionMark.nullable() }),
      output: z.object({ watcher }),
      handle(input, caller) {
        const { id: sessionId, name, mark } = assignments.getSession(input.session);
        sessions.update(sessionId, { mark: input.mark });
        const summary = input.mark ? `Marked ${name} as "${input.mark}"` : `Cleared the mark of ${name}`;
        if (mark !== input.mark) ledger.record({ actor: caller.name, action: "session.marked", summary, sessionId });
        return watcherOf(sessionId);
      },
    }),
  };
}
