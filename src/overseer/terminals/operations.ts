import { z } from "zod";
import { SECOND_MS } from "../base/clock";
import { id } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { lineageOf } from "../base/process-table";
import type { Session } from "../sessions/session";
import { type TerminalReport, terminalReport, type WaitOutcome, waitOutcome } from "./events";
import type { Listening } from "./listening";
import type { Placing } from "./placing";
import type { Stalls } from "./stalls";
import type { StatusFiles } from "./status-files";
import type { Tracking } from "./tracking";
import type { Typing } from "./typing";

const LONGEST_WAIT_MS = 50 * SECOND_MS;
const CAN_OPEN_A_WAIT = new Set(["turn-ended", "approval-shown", "questions-shown"]);

interface Needs {
  placing: Placing;
  tracking: Tracking;
  listening: Listening;
  typing: Typing;
  stalls: Stalls;
  statusFiles: StatusFiles;
  /** The audit hears each event too, and may have the hook stay for its verdict. */
  following: { hear(report: TerminalReport, session: Session, wait: string | undefined): string | undefined };
  /** Gives a ticket when the hook is to take a memory in. */
  hookDeliveries: { hear(session: Session, event: TerminalReport["event"]): string | undefined };
  sendingBack: Record<"outcomeOf" | "collect", (wait: string) => WaitOutcome | undefined>;
  /** Resolves once a change has made `isMet` true, or the time is up, or the caller has gone. */
  until(isMet: () => boolean, limitMs: number, abandoned: AbortSignal): Promise<void>;
}

export function terminalOperations({
  placing,
  tracking,
  listening,
  typing,
  stalls,
  statusFiles,
  following,
  hookDeliveries,
  sendingBack,
  until,
}: Needs) {
  return {
    "terminals.report": operation({
      description: "Reports one event of a terminal agent's hook.",
      callers: ["agent"],
      hooksBy: "pid",
      input: terminalReport,
      output: z.object({ wait: z.string().nullable(), memory: z.string().optional() }),
      async prepare(report) {
        const [listener] =
          report.listener && CAN_OPEN_A_WAIT.has(report.event.type) ? await lineageOf(report.listener) : [];
        return { placement: await placing.place(report), listener };
      },
      handle(report, _caller, { placement, listener }) {
        const { event, at, heardAt, conversation } = report;
        if (!placement || (event.type === "conversation-ended" && !conversation)) return { wait: null };
        const session = placing.sessionFor(report, placement);
        stalls.noteSign(session);
        if (report.statusFolder) statusFiles.note(session, report.statusFolder);
        const wait = tracking.hear(event, { session, at, heardAt, agentPid: report.pid, listener });
        return { wait: following.hear(report, session, wait) ?? null, memory: hookDeliveries.hear(session, event) };
      },
    }),

    "terminals.wait": operation({
      description: "Holds a hook until there is an answer for it to carry in.",
      callers: ["agent"],
      hooksBy: "wait",
      input: z.strictObject({ wait: id }),
      output: waitOutcome,
      prepare: ({ wait }, abandoned) =>
        until(
          () => (sendingBack.outcomeOf(wait) ?? listening.outcomeOf(wait)).type !== "keep-waiting",
          LONGEST_WAIT_MS,
          abandoned,
        ),
      handle: ({ wait }) => sendingBack.collect(wait) ?? listening.collect(wait),
    }),

    "terminals.claimInput": operation({
      description: "Gives a window the keys to type into its own terminals, once.",
      callers: PERSON,
      input: z.strictObject({ window: id }),
      output: z.object({ input: z.array(z.object({ terminal: z.int(), keys: z.string() })) }),
      prepare: ({ window }) => typing.candidates(window),
      handle: ({ window }, _caller, candidates) => ({
        input: [
          ...typing.claimTidying(window),
          ...candidates.flatMap(({ sessionId, hasKeyboard }) => typing.claim(sessionId, hasKeyboard) ?? []),
        ],
      }),
    }),
  };
}
