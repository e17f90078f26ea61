import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { Possible } from "../facts";
import { machine } from "../machine/seams";
import type { World } from "../world";
import { standingAgent, worker } from "./agents";
import { Backends } from "./backends";
import { overseersConducts } from "./overseers";
import { Person, USUAL_TURNS } from "./person";
import { Repositories } from "./repositories";
import { TerminalAgent } from "./terminals";
import { EditorWindow } from "./window";

export const OVERSEERS = ["global", "Deputy"];
export const AGENTS = ["Ada", "Bo"];
const LISTENS_FOR_MS = 2 * MINUTE_MS;

/** Two overseers, two standing agents with their workers, three terminal agents, two MCP clients, a window and the person. */
export class Fleet {
  readonly person: Person;
  readonly backends: Backends;
  readonly window: EditorWindow;
  readonly terminals: TerminalAgent[];
  readonly clients: { key: string; name: string; folder: string }[];
  readonly repositories: Repositories | undefined;
  /** A folder outside git, in which nobody writes. */
  readonly project: string;
  readonly conducts: ReturnType<typeof overseersConducts>;
  conduct: keyof Fleet["conducts"] = "settles";

  constructor(
    private readonly world: World,
    usesGit: boolean,
  ) {
    this.project = join(world.folder, "project");
    for (const folder of [this.project, world.hosting.home]) mkdirSync(folder);
    machine.projects.set(this.project, Promise.resolve(this.project));
    this.repositories = usesGit ? new Repositories(world.folder) : undefined;
    this.person = new Person(world);
    this.terminals = [0, 1, 2].map((number) => new TerminalAgent(world, `Terminal ${number}`, this.project));
    if (usesGit) this.terminals.push(new TerminalAgent(world, "Terminal 3", this.repositories.watched.root));
    this.clients = [0, 1].map((number) => ({
      key: `client-${number}`,
      name: `Client ${number}`,
      folder: this.project,
    }));
    this.window = new EditorWindow(world, this.terminals);
    this.conducts = overseersConducts(world);
    const [standing, working] = [standingAgent(world, this.repositories), worker(world, undefined)];
    const building = worker(world, this.repositories);
    this.backends = new Backends(world, (turn) => {
      if (turn.may("workers.done")) return (turn.name === "Ada" ? building : working)(turn);
      return (OVERSEERS.includes(turn.name) ? this.conducts[this.conduct] : standing)(turn);
    });
    world.onOutage = (forMs) => {
      if (forMs > LISTENS_FOR_MS) for (const terminal of this.terminals) terminal.endHook();
    };
  }

  async setUp(): Promise<void> {
    const { person, repositories } = this;
    const { facts, random } = this.world;
    const names = [...OVERSEERS, ...AGENTS];
    // The program is found and never run.
    const command = join(this.world.folder, "agent.exe");
    writeFileSync(command, "", { mode: 0o700 });
    const backendOf = (name: string) => [name, { command, args: [name] }];
    await person.call("settings.set", { key: "customBackends", value: Object.fromEntries(names.map(backendOf)) });
    await person.call("settings.set", { key: "budget", value: 1000 });
    // Scribes and reviewers take as many turns as all the others together, so only some fleets have them.
    for (const key of ["reflect", "automaticReviews"])
      await person.call("settings.set", { key, value: random.chance(0.2) });
    await person.call("agents.set", { agent: "global", backend: "global" });
    await person.call("agents.create", { name: "Deputy", backend: "Deputy", scope: "sessions" });
    await person.call("agents.create", { name: "Ada", backend: "Ada", workspace: repositories?.shared.root });
    await person.call("agents.create", { name: "Bo", backend: "Bo", workspace: this.project });
    for (const name of names) {
      facts.switches.set(name, new Possible(false));
      facts.turnBudgets.set(name, new Possible(USUAL_TURNS));
      await person.setSwitch(name, true);
    }
    if (!repositories) return;
    facts.allowed.add("n0x");
    const verify = [repositories.checkCommand("n0x")];
    await person.call("audits.configure", { folder: repositories.watched.root, verify, automatic: true });
  }

  asClient(client: Fleet["clients"][number], name: string, input: object = {}) {
    return this.world.hosting.call({ credential: "agent", client }, name, input);
  }
}
