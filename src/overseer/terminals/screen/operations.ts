import { z } from "zod";
import { id, nothing } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import type { Ledger } from "../../ledger/ledger";
import type { Sessions } from "../../sessions/sessions";
import { FRAMES_AT_ONCE } from "./frame";
import type { GuessedSessions } from "./guessed-sessions";
import { keyOf, type Screens, screenReport } from "./screens";

interface Needs {
  ledger: Ledger;
  sessions: Sessions;
  screens: Screens;
  guessedSessions: GuessedSessions;
}

export function screenOperations({ ledger, sessions, screens, guessedSessions }: Needs) {
  return {
    "terminals.show": operation({
      description: "Tells the host what a window's watched terminals show.",
      callers: PERSON,
      input: z.strictObject({ window: id, screens: z.array(screenReport).max(FRAMES_AT_ONCE) }),
      output: nothing,
      handle({ window, screens: reports }, caller) {
        for (const report of reports) {
          const { shows, agent, name, watch } = report;
          const record = (summary: string) =>
            ledger.record({ actor: caller.name, action: "terminal.watched", summary });
          const isOver = shows === "ended" || shows === "stopped";
          const isKnown = screens.all().some((screen) => screen.watch === watch);
          const session = isOver || !isKnown ? sessions.findByKey("terminal", keyOf(report)) : undefined;
          screens.update(window, report);
          if (isOver && session) guessedSessions.end(session, shows === "stopped" ? "You stopped watching it." : null);
          if (shows === "stopped") record(`Stopped watching ${agent ?? name}`);
          else if (!isOver && !isKnown && !session && agent === null) record(`Started watching ${name}`);
        }
        return {};
      },
    }),
  };
}
