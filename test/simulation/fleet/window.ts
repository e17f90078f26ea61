import type { World } from "../world";
import type { TerminalAgent } from "./terminals";

const window = "window";

/** The editor's window: it joins each host, says which terminals it has, and types the person's answers. */
export class EditorWindow {
  lookingAt: TerminalAgent | undefined;
  losesKeys = false;

  constructor(
    private readonly world: World,
    private readonly terminals: TerminalAgent[],
  ) {
    world.hosting.onServe = ({ windows, changes }) => {
      windows.join(window, () => {});
      changes.listen((topics) => (topics.has("deliveries") || topics.has("windows")) && this.type());
      world.begin(() => this.report());
    };
  }

  report() {
    const terminals = this.terminals.flatMap((each) => (each.isRunning ? each.shell.pid : []));
    const lookingAt = this.lookingAt?.isRunning ? this.lookingAt.shell.pid : null;
    return this.call("windows.report", { focused: true, trusted: true, terminals, lookingAt });
  }

  type(): void {
    this.world.begin(async () => {
      for (const { terminal, keys } of (await this.call("terminals.claimInput")).input) {
        const agent = this.terminals.find((each) => each.isRunning && each.shell.pid === terminal);
        const text = /Answer to card-[ -~]*/.exec(keys)?.[0];
        if (!agent || !text) continue;
        if (this.losesKeys) this.world.facts.count("typed answers lost");
        else this.world.begin(() => agent.receive(text, true));
      }
    });
  }

  private call(name: string, input = {}) {
    return this.world.hosting.call({ credential: "person" }, name, { window, ...input });
  }
}
