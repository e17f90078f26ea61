import { z } from "zod";
import { captured, capturedLine, nothing, path, pid } from "../base/fields";
import { digest } from "../base/ids";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { lineageOf } from "../base/process-table";
import type { Cards } from "../inbox/cards";
import { projectOf } from "../sessions/project";
import { runSummary } from "../sessions/run-summary";
import { raisedBy, type Session, severity } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";

const TOPIC = "task-failed";
const LAST_LINES = 40;
const LAST_OUTPUT_LENGTH = 6000;

// SIGINT in a shell, and Ctrl+C on Windows, unsigned and signed.
const INTERRUPT_CODES = [130, 0xc000013a, 0xc000013a | 0];
// A terminal echoes it where the cursor is. In the middle of a line it is the task's own text, as in "Press ^C to stop".
const ECHOED_INTERRUPT = /^\^C|\S\^C$/m;

const task = z.strictObject({
  name: capturedLine(LIMITS.name),
  /** What provides it, such as `npm` or `Workspace`. */
  source: capturedLine(LIMITS.name),
  folder: path.optional(),
});

const problems = z.strictObject({
  errors: z.int().min(0),
  warnings: z.int().min(0),
  first: z
    .array(
      z.strictObject({
        severity,
        file: capturedLine(LIMITS.title),
        line: z.int(),
        message: capturedLine(LIMITS.title),
      }),
    )
    .max(LIMITS.namedProblems),
});

const keyOf = ({ name, source, folder }: z.output<typeof task>) => digest(JSON.stringify([folder, source, name]));

function failureBody(session: Session): string {
  return `${session.lastMessage ?? "It printed nothing that could be captured."}\n\n${runSummary(session)}`.trimEnd();
}

/** A task has one session however often it runs, so a repeated failure is one card. */
export function taskOperations({ cards, sessions }: { cards: Cards; sessions: Sessions }) {
  function sessionFor(input: z.output<typeof task>, project: string | null) {
    return sessions.ensure({
      origin: "task",
      key: keyOf(input),
      name: input.name,
      project,
      state: "starting",
      knownBy: "process",
    });
  }

  return {
    "tasks.started": operation({
      description: "Reports that a VS Code task's process has started.",
      callers: PERSON,
      input: task.extend({ pid }),
      output: nothing,
      prepare: (input) => Promise.all([projectOf(input.folder), lineageOf(input.pid)]),
      handle(input, _caller, [project, [running]]) {
        const session = sessionFor(input, project);
        // A quick task's end can overtake its start.
        if (!running && session.knownBy === "exit-code") return {};
        sessions.update(session.id, {
          state: "working",
          knownBy: "process",
          detail: null,
          exitCode: null,
          durationMs: null,
          problems: null,
          terminal: input.pid,
          pid: input.pid,
          processStartedAt: running?.startedAt ?? null,
        });
        return {};
      },
    }),

    "tasks.problems": operation({
      description: "Reports the problems that a VS Code task has printed, while it runs or just after.",
      callers: PERSON,
      input: task.extend({ problems }),
      output: nothing,
      handle(input) {
        const session = sessions.findByKey("task", keyOf(input));
        if (!session) return {};
        sessions.update(session.id, { problems: input.problems });
        // The editor lists the last problems after the exit. A card from an earlier run keeps its own.
        const card = cards.findOpen(TOPIC, session.id);
        if (session.state === "failed" && card?.body === failureBody(session))
          cards.rewrite(card, failureBody(sessions.get(session.id)));
        return {};
      },
    }),

    "tasks.ended": operation({
      description: "Reports a VS Code task's exit code and last output. One that was stopped has no code.",
      callers: PERSON,
      input: task.extend({
        exitCode: z.int().nullable(),
        output: z.string().max(LIMITS.capturedText),
        durationMs: z.int().min(0).optional(),
        problems: problems.optional(),
        /** The person turned to its terminal while it ran, and was still there. */
        wasWatched: z.boolean().default(false),
      }),
      output: nothing,
      async prepare({ folder, exitCode, output }) {
        // Scrubbed as it reads on screen, since a colour can split a secret.
        const shown = exitCode ? await captured(await (await import("./screen-text")).screenText(output)) : "";
        return {
          project: await projectOf(folder),
          lastOutput: shown.split("\n").slice(-LAST_LINES).join("\n").slice(-LAST_OUTPUT_LENGTH),
          wasInterrupted: INTERRUPT_CODES.includes(exitCode ?? 0) || ECHOED_INTERRUPT.test(shown.slice(-500)),
        };
      },
      handle(input, _caller, { project, lastOutput, wasInterrupted }) {
        const session = sessionFor(input, project);
        const exitCode = wasInterrupted ? null : input.exitCode;
        const detail = exitCode === null ? "Stopped" : `Exit code ${exitCode}`;
        const state = exitCode ? "failed" : "ended";
        sessions.update(session.id, {
          state,
          knownBy: "exit-code",
          detail,
          exitCode,
          durationMs: input.durationMs ?? null,
          problems: input.problems ?? null,
          pid: null,
          lastMessage: lastOutput || null,
        });
        if (exitCode === 0) cards.withdraw(cards.findOpen(TOPIC, session.id), "The task has since succeeded.");
        if (!exitCode || input.wasWatched) return {};
        const title = `Task "${session.name}" failed with exit code ${exitCode}`;
        const body = failureBody(sessions.get(session.id));
        cards.raise({ kind: "alert", topic: TOPIC, key: session.id, title, body, ...raisedBy(session) });
        return {};
      },
    }),
  };
}
