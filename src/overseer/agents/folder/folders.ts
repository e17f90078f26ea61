import { existsSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors";
import { homePaths } from "../../base/home";
import type { Log } from "../../base/log";
import { partsWithin } from "../../base/paths";
import { fill } from "../../base/text";
import { replaceFile } from "../../install/files";
import { projectOf } from "../../sessions/project";
import type { Sessions } from "../../sessions/sessions";
import type { Settings } from "../../settings/settings";
import type { Agent, Agents } from "../agents";
import { settingsInForce } from "../settings";
import agentFile from "./prompts/agent-file.md";
import indexFile from "./prompts/index-file.md";
import { settingsBlock, withoutSettingsBlock } from "./settings-block";
import { readTextFile } from "./text-file";

interface Needs {
  home: string;
  log: Log;
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
}

/** Each standing agent's folder in the home. Its files are the agent's own, but for the settings block. */
export class Folders {
  /** How each AGENT.md was when it was last right, so that a pass costs one look at it. */
  private readonly checked = new Map<string, string>();
  private readonly workspaces = new Map<string, string | null>();

  constructor(private readonly needs: Needs) {}

  pathOf({ id }: Pick<Agent, "id">): string {
    return homePaths(this.needs.home).agent(id);
  }

  /** Throws for a link out of the folder: the host is in no sandbox, and must not read there for the agent. */
  read(agent: Agent, name: "AGENT.md" | "INDEX.md") {
    const path = join(this.pathOf(agent), name);
    if (!partsWithin(this.pathOf(agent), path)) throw new Error("it is a link that leads out of your folder");
    return readTextFile(path);
  }

  async reconcile(): Promise<undefined> {
    const { settings, sessions, agents } = this.needs;
    const fleet = settings.read();
    for (const agent of agents.all().filter(({ kind }) => kind === "agent")) {
      const inForce = settingsInForce(agent, fleet);
      this.keep(agent, settingsBlock(inForce));
      const session = agents.findSession(agent);
      if (!session || this.workspaces.get(agent.id) === inForce.workspace) continue;
      sessions.update(session.id, { project: await projectOf(inForce.workspace ?? undefined) });
      this.workspaces.set(agent.id, inForce.workspace);
    }
    return undefined;
  }

  private keep(agent: Agent, block: string): void {
    const folder = this.pathOf(agent);
    const path = join(folder, "AGENT.md");
    const stamp = () => {
      const file = lstatSync(path, { throwIfNoEntry: false });
      return JSON.stringify([block, file?.ino, file?.size, file?.ctimeMs]);
    };
    try {
      if (this.checked.get(agent.id) === stamp()) return;
      this.checked.set(agent.id, stamp());
      mkdirSync(join(folder, "skills"), { recursive: true, mode: 0o700 });
      if (!existsSync(join(folder, "INDEX.md"))) replaceFile(join(folder, "INDEX.md"), indexFile, 0o600);
      const { job, purpose } = agent.settings;
      const first = { text: fill(agentFile, { name: agent.name, job: job ?? purpose ?? "" }), lineEnd: "\n" };
      const { text, lineEnd } = this.read(agent, "AGENT.md") ?? first;
      if (text.startsWith(`${block}\n`)) return;
      replaceFile(path, `${block}\n\n${withoutSettingsBlock(text)}\n`.replaceAll("\n", lineEnd), 0o600);
    } catch (error) {
      this.needs.log("warn", `Could not keep ${path}: ${messageOf(error)}`);
    }
  }
}
