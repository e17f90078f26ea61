import { dirname, join } from "node:path";
import { CREDENTIAL_VARIABLE, homePaths } from "../base/home";
import { digest, newSecret } from "../base/ids";
import type { Sandbox } from "../sandbox/rules";
import { type Command, confine } from "../sandbox/sandbox";
import type { Settings } from "../settings/settings";
import type { Agent, Agents } from "./agents";
import { settingsInForce } from "./settings";

// Folders of the home that hold credentials, or what every agent has said and been told.
const HIDDEN = ["credentials", "store", "archive", "transcripts", "run-files", "spool", "pasted"];

interface Needs {
  home: string;
  cliPath: string;
  agents: Agents;
  settings: Settings;
}

/** Each agent's sandbox, for its own process and for everything that is run on its behalf. */
export class Sandboxes {
  private readonly secrets = new Map<string, string>();

  constructor(private readonly needs: Needs) {}

  /**
   * Undefined for an agent with nothing to protect. `writable` is for more folders in the home, such as a worktree.
   * A process that outlasts a change in it has to be started again.
   */
  of(agent: Agent, writable: string[] = []): Sandbox | undefined {
    const { home, cliPath, agents, settings } = this.needs;
    const fleet = settings.read();
    const { protect } = settingsInForce(agent, fleet);
    if (protect.length === 0) return undefined;
    const paths = homePaths(home);
    const isPrivate = (other: Agent) => other.id !== agent.id && settingsInForce(other, fleet).visibility === "private";
    const others = [...agents.all(), ...agents.deleted()]
      .filter(isPrivate)
      .flatMap(({ id }) => [paths.agent(id), paths.worktrees(id)]);
    return {
      protect,
      // The person runs the launcher and the command, so neither may be changed.
      readOnly: [home, dirname(cliPath)],
      hidden: [...HIDDEN.map((name) => join(home, name)), ...others.sort()],
      writable: [paths.agent(agent.id), ...writable],
    };
  }

  /**
   * The same command as the agent would run it: in its sandbox, and with only its rights at the overseer command.
   * Fails, saying why, if that cannot be enforced.
   */
  async wrap<Given extends Command>(agent: Agent, command: Given, writable: string[] = []): Promise<Given> {
    const secret = this.secrets.get(agent.id) ?? newSecret();
    this.secrets.set(agent.id, secret);
    const env = { ...command.env, [CREDENTIAL_VARIABLE]: secret };
    return confine(this.of(agent, writable), { ...command, env });
  }

  /** The session of the agent whose wrapped commands were given this secret. */
  sessionWith(secret: string): string | undefined {
    const { agents } = this.needs;
    const [id] = [...this.secrets].find(([, own]) => digest(own) === digest(secret)) ?? [];
    const agent = id === undefined ? undefined : agents.find(id);
    return agent && agents.findSession(agent)?.id;
  }
}
