import { closeSync, constants, fstatSync, mkdirSync, openSync, readdirSync, rmSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TurnUsage } from "../../backends/backend";
import { type Clock, DAY_MS } from "../../base/clock";
import { messageOf } from "../../base/errors";
import type { Log } from "../../base/log";
import { partsWithin } from "../../base/paths";
import { localDate, localTime } from "../../base/times";
import type { Sessions } from "../../sessions/sessions";
import type { TranscriptEntry } from "../../sessions/transcript";
import type { Agents } from "../agents";
import type { Folders } from "./folders";

const KEPT_MS = 30 * DAY_MS;
// The agent may have put a link or a pipe in the file's place.
const APPENDING =
  constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;

interface Needs {
  clock: Clock;
  log: Log;
  sessions: Sessions;
  agents: Agents;
  folders: Folders;
}

/** Copies of a standing agent's transcript and usage in its own folder, where it can read them even from a sandbox. */
export class Records {
  private isFailing = false;

  constructor(private readonly needs: Needs) {}

  addEntry(sessionId: string, { at, kind, text }: TranscriptEntry): void {
    const entry = `## ${localTime(at).slice(11)} ${kind}\n\n${text.replace(/^(?=.)/gm, "    ")}\n\n`;
    this.append(sessionId, join("transcripts", `${localDate(at)}.md`), entry, (folder) => {
      const oldest = localDate(at - KEPT_MS);
      for (const name of readdirSync(folder))
        if (/^[\d-]{10}\.md$/.test(name) && name < oldest) rmSync(join(folder, name));
    });
  }

  addUsage(sessionId: string, usage: TurnUsage): void {
    const { cli: backend, model } = this.needs.sessions.get(sessionId);
    const line = JSON.stringify({ at: new Date(this.needs.clock.now()).toISOString(), backend, model, ...usage });
    this.append(sessionId, "usage.jsonl", `${line}\n`);
  }

  /** Never throws: a lost copy must not stop an agent. */
  private append(sessionId: string, name: string, text: string, onNewFile?: (folder: string) => void): void {
    const { log, sessions, agents, folders } = this.needs;
    try {
      const agentId = sessions.find(sessionId)?.agent;
      const agent = agentId ? agents.find(agentId) : undefined;
      if (agent?.kind !== "agent") return;
      const path = join(folders.pathOf(agent), "records", name);
      if (!partsWithin(folders.pathOf(agent), path)) throw new Error(`${path} leads out of its folder`);
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const file = openSync(path, APPENDING, 0o600);
      try {
        const isNew = fstatSync(file).size === 0;
        writeSync(file, text);
        if (isNew) onNewFile?.(dirname(path));
      } finally {
        closeSync(file);
      }
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing) log("warn", `Could not copy an agent's records: ${messageOf(error)}`);
      this.isFailing = true;
    }
  }
}
