import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { OverseerError } from "../base/errors";
import { path, writtenLine, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { AGENTS, operation, sessionOf } from "../base/operation";
import { expandHome } from "../base/paths";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import { titleAndBody } from "./asking";
import type { Messages } from "./messages";
import type { Said } from "./said";
import { raisedBy, type Session } from "./session";
import type { Sessions } from "./sessions";

interface Needs {
  cards: Cards;
  sessions: Sessions;
  messages: Messages;
  onSaid(agentId: string, said: Said): void;
  /** False while this agent may not put a report in the inbox. */
  mayReport(agentId: string): boolean;
  /** Where the session's relative paths start, if that is known. */
  workingFolderOf(session: Session): string | null;
}

function existingFile(typed: string, folder: string | null): string {
  const named = expandHome(typed);
  const file = resolve(folder ?? "/", named);
  try {
    if ((folder || isAbsolute(named)) && statSync(file).isFile()) return file;
  } catch {
    // Said below.
  }
  throw new OverseerError("invalid", `files: there is no file ${oneLine(typed, 200)}. Give its whole path.`);
}

export function sendTool({ cards, sessions, messages, onSaid, mayReport, workingFolderOf }: Needs) {
  return {
    "sessions.send": operation({
      tool: "send",
      description: "Tells the person something that needs no answer, shows them files, or sets your one-line status.",
      callers: AGENTS,
      input: z.strictObject({
        text: writtenText.optional(),
        title: writtenLine(LIMITS.title).optional().describe("Makes it a report, for finished work, in their inbox."),
        report: z.boolean().optional().describe("Makes it a report that is titled by its first line."),
        files: z.array(path).max(LIMITS.filesPerMessage).default([]).describe("Paths of files for them to open."),
        status: z.literal("").or(writtenLine(LIMITS.name)).optional().describe("What you are doing. Empty clears it."),
      }),
      output: z.object({ card: z.string().optional() }),
      handle({ text = "", title, report, status, ...input }, caller) {
        const session = sessions.get(sessionOf(caller));
        const files = input.files.map((typed) => existingFile(typed, workingFolderOf(session)));
        if (status !== undefined) sessions.update(session.id, { status: status || null });
        if (!text && files.length === 0) {
          if (status !== undefined && !title) return {};
          throw new OverseerError("invalid", "text: is missing. Give text, files or status.");
        }
        // An agent has a chat with the person. Any other session can reach them only through the inbox.
        if (session.agent) {
          messages.fromAgent(session.id, text, { title, files });
          onSaid(session.agent, { speaker: "lead", text });
        }
        if (session.agent && !((title || report) && mayReport(session.agent))) return {};
        cards.requireRoomFor(session.id);
        const shown = title ? { title, body: text } : titleAndBody(text || `Files from ${session.name}`);
        return { card: cards.raise({ kind: "report", topic: "report", ...shown, files, ...raisedBy(session) }).id };
      },
    }),
  };
}
