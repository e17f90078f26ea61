import type { Agent, Agents } from "../../agents/agents";
import { NAME_LENGTH } from "../../agents/names";
import type { Roster } from "../../agents/roster";
import { type Clock, HOUR_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { clip } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import { KEEPER } from "../../ledger/ledger";
import type { MemoryItems } from "../../memory/items";
import { agentOwner } from "../../memory/owner";
import type { PersonsWords } from "../../memory/words";
import type { Settings } from "../../settings/settings";
import type { RunsOn } from "./runs-on";

export const MOST_AN_HOUR = 3;

interface Needs {
  clock: Clock;
  settings: Settings;
  cards: Cards;
  agents: Agents;
  roster: Roster;
  memoryItems: MemoryItems;
  personsWords: PersonsWords;
}

/** A standing peer is a new overseer with its maker's settings, and a memory of its own that begins as its maker's. */
export class Peers {
  constructor(private readonly needs: Needs) {}

  all(): Agent[] {
    return this.needs.agents.all().filter(({ madeBy }) => madeBy !== null);
  }

  /** Throws, saying why, unless this agent may have a peer now. */
  requireRoom(maker: Agent): void {
    const { clock, settings, agents } = this.needs;
    const refuse = (why: string) => new OverseerError("refused", why);
    if (maker.kind !== "overseer") throw refuse("kind: only an overseer has standing peers. Ask for a one-off copy.");
    const { peerLimit } = settings.read();
    if (peerLimit !== null && this.all().length >= peerLimit)
      throw refuse(
        `The person's cap of ${peerLimit} standing peers is reached, and those that are switched off count. They can delete one, or raise peerLimit in the settings.`,
      );
    const isRecent = ({ madeBy, madeAt }: Agent) =>
      madeBy === maker.id && madeAt !== null && madeAt > clock.now() - HOUR_MS && madeAt <= clock.now();
    if ([...agents.all(), ...agents.deleted()].filter(isRecent).length >= MOST_AN_HOUR)
      throw refuse(`${maker.name} has made ${MOST_AN_HOUR} standing peers in the last hour. Try again later.`);
  }

  make(maker: Agent, { backend, model }: RunsOn, actor: string): Agent {
    const { clock, cards, agents, roster } = this.needs;
    this.requireRoom(maker);
    const isSameBackend = backend === (maker.settings.backend ?? this.needs.settings.read().backend);
    const settings = { ...maker.settings, backend, model, ...(!isSameBackend && { reflectModel: null }) };
    const draft = { name: this.nameFor(maker), scope: "sessions", project: null, settings } as const;
    const peer = roster.create(draft, actor, `It is a standing peer of ${maker.name}.`);
    agents.update(peer, { madeBy: maker.id, madeAt: clock.now(), paidBy: maker.paidBy ?? maker.id });
    this.copyMemory(maker, peer);
    roster.setSwitch(peer, true, actor);
    if (actor !== "person")
      cards.raise({
        ...{ kind: "report", topic: "peer", source: KEEPER, isForPerson: true },
        title: `${maker.name} made a standing peer, ${peer.name}`,
        body: `It runs on ${backend}, spends from ${maker.name}'s budget, and watches only the sessions that you assign to it. You can switch it off or delete it in the hub, and peerLimit caps how many there are.`,
      });
    return agents.get(peer.id);
  }

  private copyMemory(maker: Agent, peer: Agent): void {
    const { memoryItems, personsWords } = this.needs;
    const [from, to] = [agentOwner(maker.id), agentOwner(peer.id)];
    memoryItems.copyAll(from, to);
    personsWords.copyCarried(from, to);
  }

  private nameFor({ name }: Agent): string {
    const title = `${clip(name, NAME_LENGTH - 10)} peer`;
    let free = title;
    for (let number = 2; this.needs.agents.find(free); number++) free = `${title} ${number}`;
    return free;
  }
}
