import { z } from "zod";
import { captured, capturedLine, nothing, path, pid } from "../base/fields";
import { digest } from "../base/ids";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { lineageOf } from "../base/process-table";
import type { Cards } from "../inbox/cards";
import { projectOf } from "../sessions/project";
import { raisedBy } from "../sessions/session";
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

/** A task has one session however often it runs, so a repeated failure is one card. */
export function taskOperations({ cards, sessions }: { cards: Cards; sessions: Sessions }) {
  function sessionFor({ name, source, folder }: z.output<typeof task>, project: string | null) {
    const key = digest(JSON.stringify([folder, source, name]));
    return sessions.ensure({ origin: "task", key, name, project, state: "starting", knownBy: "process" });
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
          terminal: input.pid,
          pid: input.pid,
          processStartedAt: running?.startedAt ?? null,
        });
        return {};
      },
    }),

    "tasks.ended": operation({
      description: "Reports a VS Code task's exit code and last output. One that was stopped has no code.",
      callers: PERSON,
      input: task.extend({ exitCode: z.int().nullable(), output: z.string().max(LIMITS.capturedText) }),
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
          pid: null,
          lastMessage: lastOutput || null,
        });
        if (exitCode === 0) cards.withdraw(cards.findOpen(TOPIC, session.id), "The task has since succeeded.");
        if (!exitCode) return {};
        const title = `Task "${session.name}" failed with exit code ${exitCode}`;
        const body = lastOutput || "It printed nothing that could be captured.";
        cards.raise({ kind: "alert", topic: TOPIC, key: session.id, title, body, ...raisedBy(session) });
        return {};
      },
    }),
  };
}
