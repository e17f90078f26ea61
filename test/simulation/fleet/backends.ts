import { SECOND_MS } from "../../../src/overseer/base/clock";
import { OverseerError } from "../../../src/overseer/base/errors";
import { type Conversation, spawnAcpProcess, type Turn } from "../machine/acp-process";
import { Gone } from "../machine/hosting";
import { machine } from "../machine/seams";
import type { World } from "../world";

/** A turn, with the means to act in it. A refused call resolves to undefined, as a model would shrug it off. */
export interface Acting extends Turn {
  name: string;
  may(operation: string): boolean;
  call(operation: string, input?: object): Promise<unknown>;
  isOver(): boolean;
}

const hang = () => new Promise<never>(() => {});
const errorWith = (code: number) => () => ({ error: { code, message: "The provider said no." } });

/** What can befall any backend in place of a turn. */
const MISHAPS = {
  crashes: (turn: Turn) => Promise.resolve(turn.exit()).then(hang),
  hangs: hang,
  "hangs in a tool": (turn: Turn) => {
    turn.update({ sessionUpdate: "tool_call", toolCallId: "stuck", title: "Wait" });
    return hang();
  },
  "is overloaded": errorWith(529),
  "is signed out": errorWith(-32000),
};

/** Every managed session's backend. Each agent has one of its own name, which its workers inherit. */
export class Backends {
  /** How often a turn or a start goes wrong. */
  trouble = 0;
  readonly conversations = new Map<string, Conversation>();

  constructor(
    private readonly world: World,
    private readonly behave: (turn: Acting) => Promise<unknown>,
  ) {
    machine.spawn = ({ marker, args: [name] }) =>
      spawnAcpProcess(marker, {
        conversations: this.conversations,
        opens: () => !world.random.chance(this.trouble / 2),
        prompt: (turn) => this.take(name, turn),
        onFault: world.fail,
      });
  }

  private async take(name: string, turn: Turn): Promise<object> {
    const { facts, hosting, random, time, processes } = this.world;
    const [caller, starts] = [{ credential: turn.credential, process: turn.process }, hosting.starts];
    const { dispatcher } = hosting.served ?? (await this.served(caller));
    const identity = await hosting.identify(caller).catch(() => Promise.reject(new Gone()));
    const operations = dispatcher.operationsFor(identity).map(([operation]) => operation);
    const record = { payer: name, isOwn: identity.role !== "worker", at: time.now(), endedAt: undefined };
    facts.turns.push(record);
    if (record.isOwn) facts.heard.push({ who: name, text: turn.text });
    facts.count("turns");
    if (/^Your wake wake-/m.test(turn.text)) facts.isQuiet = facts.mayBeQuiet = false;
    turn.conversation.text += turn.text;
    const mishap = random.chance(this.trouble) ? random.pick(Object.keys(MISHAPS)) : undefined;
    this.world.note(`${name}${record.isOwn ? "" : "'s worker"} ${mishap ?? "takes a turn"}`);
    if (mishap) facts.count("failed turns");
    if (mishap) return MISHAPS[mishap](turn);

    const isCut = () => hosting.hasCrashed || hosting.starts !== starts || !processes.find(turn.process.pid);
    let hasEnded = false;
    const call = async (operation: string, input?: object) => {
      if (isCut()) throw new Gone();
      return hosting.call(caller, operation, input).catch((error) => {
        if (!(error instanceof OverseerError) || error.code === "internal") throw error;
      });
    };
    turn.say("Looking. ");
    await Promise.race([time.delay(random.pick([0, 0, 0, 2, 40]) * SECOND_MS), turn.cancelled]);
    const isOver = () => hasEnded || turn.isCancelled || isCut();
    if (!isOver())
      await this.behave(Object.assign(turn, { name, call, isOver, may: (each) => operations.includes(each) }));
    if (isCut()) throw new Gone();
    hasEnded = true;
    turn.conversation.costUsd += 0.01;
    const cost = { amount: turn.conversation.costUsd, currency: "USD" };
    turn.update({ sessionUpdate: "usage_update", used: 1000, size: 200_000, cost });
    record.endedAt = time.now();
    if (record.isOwn && !turn.isCancelled) facts.receive(name, turn.text);
    const usage = { inputTokens: 900, outputTokens: 100, totalTokens: 1000 };
    return { result: { stopReason: turn.isCancelled ? "cancelled" : "end_turn", usage } };
  }

  /** A daemon's first pass starts turns before it serves. */
  private async served(caller) {
    await this.world.hosting.call(caller, "host.status").catch(() => {});
    if (!this.world.hosting.served) throw new Gone();
    return this.world.hosting.served;
  }
}
