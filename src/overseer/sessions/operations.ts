import { z } from "zod";
import type { Clock } from "../base/clock";
import { id, nothing, pageBySeq, pageOf, pageSize } from "../base/fields";
import { EVERYONE, operation, PERSON } from "../base/operation";
import type { Transcripts } from "../store/transcripts";
import { IS_LISTED } from "./listed";
import { withoutRoutineMark } from "./routine";
import { runSummary } from "./run-summary";
import type { Runs } from "./runs";
import { type Session, session } from "./session";
import type { Sessions } from "./sessions";
import { transcriptEntry } from "./transcript";
import type { Turns } from "./turns";

interface Needs {
  clock: Clock;
  sessions: Sessions;
  transcripts: Transcripts;
  runs: Runs;
  turns: Turns;
  /** Why something that is owed to the session has not reached it, if anything is. */
  whyDeliveryWaits(session: Session): string | undefined;
  watcherFor(session: Session): { id: string; name: string } | undefined;
}

export function sessionOperations({ clock, sessions, transcripts, runs, turns, whyDeliveryWaits, watcherFor }: Needs) {
  return {
    "sessions.list": operation({
      description:
        "Lists the sessions, other than standing agents', that are live or ended in the last day, newest first. A task has `exitCode`, `durationMs` and `problems`.",
      callers: EVERYONE,
      input: z.strictObject({ after: z.int().optional(), limit: pageSize }),
      output: pageOf(
        session.extend({
          waiting: z.string().nullable(),
          runSummary: z.string(),
          watcher: z.object({ id: z.string(), name: z.string() }).nullable(),
        }),
        z.int(),
      ),
      handle({ after = Number.MAX_SAFE_INTEGER, limit }) {
        const shown = sessions.where(`${IS_LISTED} AND seq < ? ORDER BY seq DESC LIMIT ?`, [clock.now(), after, limit]);
        return pageBySeq(
          shown.map((each) => ({
            ...each,
            waiting: whyDeliveryWaits(each) ?? null,
            runSummary: runSummary(each),
            watcher: watcherFor(each) ?? null,
          })),
          limit,
        );
      },
    }),

    "sessions.markRead": operation({
      description: "Notes that the person has seen what a session last said.",
      callers: PERSON,
      input: z.strictObject({ session: id }),
      output: nothing,
      handle(input) {
        sessions.update(sessions.get(input.session).id, { unread: false });
        return {};
      },
    }),

    "sessions.draft": operation({
      description: "Reads what a managed session has said so far in the turn that it is taking.",
      callers: PERSON,
      input: z.strictObject({ session: id }),
      output: z.object({
        /** All of it, if the turn answers the person. */
        toPerson: z.string(),
        /** The part that is not in the transcript yet. */
        unwritten: z.string(),
      }),
      prepare: ({ session }) => runs.draftOf(session),
      handle: ({ session }, _caller, draft) => ({
        toPerson: turns.isForPerson(sessions.get(session).id) ? withoutRoutineMark(draft?.said ?? "") : "",
        unwritten: draft?.unwritten ?? "",
      }),
    }),

    "sessions.transcript": operation({
      description: "Reads everything that a managed session was sent and said, newest first.",
      callers: PERSON,
      input: z.strictObject({ session: id, after: id.optional(), limit: pageSize }),
      output: pageOf(transcriptEntry, z.string()),
      handle({ session, after, limit }) {
        const { entries, next } = transcripts.page(sessions.get(session).id, transcriptEntry, { before: after, limit });
        return { items: entries, next: next ?? null };
      },
    }),
  };
}
