import assert from "node:assert/strict";
import fc from "fast-check";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { KEEPER_INTERVAL_MS } from "../../../src/overseer/schedules/keeper";
import { eventually } from "../../support/eventually";
import { startTestHost } from "../../support/test-host";
import { agentAt, idleProcess } from "../../unit/terminals/terminal-agent";
import { CONDUCTS, type Conduct, unreliableOverseer } from "./unreliable-overseer";
import { type Sort, Witness } from "./witness";

const DAYS = Number(process.env.OVERSEER_SIMULATED_DAYS ?? 1);
const FIRST_SEED = Number(process.env.OVERSEER_SIMULATION_SEED ?? 1);

const WORK = ["finishes", "finishes", "needs permission", "alerts", "warns"] as const;
const MISHAPS = [
  "switch flipped",
  "pause flipped",
  "budget flipped",
  "deleted",
  "restart",
  "downtime",
  "clock set back",
  "clock set forward",
  "storm",
] as const;

const circumstances = fc.record({
  agent: fc.nat(7),
  work: fc.constantFrom(...WORK),
  isRevived: fc.constantFrom(true, true, true, false),
  minutesBeforeMishap: fc.constantFrom(0, 1, 3, 33),
  mishapMinutes: fc.constantFrom(0.75, 1.5, 20, 600),
});

const shuffled = <Each>(all: readonly Each[]) => fc.shuffledSubarray([...all], { minLength: all.length });

/** Every day has every conduct and every mishap. The seed decides which meet, and when. */
const day = fc
  .tuple(
    shuffled([...(Object.keys(CONDUCTS) as Conduct[]), "hangs in a tool" as const]),
    shuffled(MISHAPS),
    fc.array(circumstances, { minLength: MISHAPS.length, maxLength: MISHAPS.length }),
  )
  .map(([conducts, mishaps, all]) => all.map((each, at) => ({ ...each, conduct: conducts[at], mishap: mishaps[at] })));
type Step = (typeof day extends fc.Arbitrary<infer Steps> ? Steps : never)[number];

/** Eight agents on the production host: five MCP clients and three in terminals, of which half have a custom overseer. */
async function startDay() {
  const host = await startTestHost();
  const witness = new Witness(host);
  const overseer = unreliableOverseer(witness.known);
  await host.startOverseer(overseer.script);
  const clients = await Promise.all([0, 1, 2, 3, 4].map((number) => host.mcp(`Client ${number}`)));
  for (const client of clients) await client.use("board");
  const terminals: Awaited<ReturnType<typeof agentAt>>[] = [];
  while (terminals.length < 3) terminals.push(await agentAt(host, idleProcess().pid));
  const undo: (() => Promise<unknown>)[] = [];
  let raised = 0;

  const atRest = () =>
    eventually(async () => {
      await host.settle();
      const states = (await host.call("agents.list", {})).items;
      assert.ok(states.every(({ state }) => state !== "starting"));
      assert.ok(states.filter(({ isInTurn }) => isInTurn).length <= overseer.stuckTurns());
    }, 60_000);

  async function addCustomOverseer() {
    const made = { name: `Custom ${raised}`, scope: "sessions", backend: "scripted", start: true } as const;
    await host.call("agents.create", made);
    await atRest();
    const { id } = await host.call("agents.get", { agent: made.name });
    const sessions = (await host.call("sessions.list", {})).items.filter(({ seq }) => seq % 2 === 0);
    for (const session of sessions) await host.call("overseers.assign", { sessionId: session.id, slotId: id });
    return id;
  }
  let custom = await addCustomOverseer();

  /** Follows whatever card the work raised, known by the ledger and not by what the host chose to show. */
  async function expecting(sort: Sort, work: () => Promise<unknown>) {
    const newest = async () => (await host.call("ledger.list", { limit: 100 })).items;
    const [{ seq }] = await newest();
    await work();
    const rows = (await newest()).filter((row) => row.seq > seq && row.action === "card.raised");
    for (const row of rows) witness.expect(row.cardId, row.actor === "keeper" ? "the person's" : sort);
  }

  async function alert(title: string, key: string, sort: Sort) {
    witness.expect((await host.agent.call("inbox.alert", { title, key })).id, sort);
  }

  async function doWork({ agent, work }: Pick<Step, "agent"> & { work: Step["work"] | "asks" | "asks to push" }) {
    const [client, terminal] = [clients[agent], terminals[agent - clients.length]];
    const number = ++raised;
    if (work === "alerts") return alert(`Job ${agent} is slow`, `job-${agent}`, "alert");
    if (work === "warns") return alert(`A secret leaked in run ${number}`, `run-${number}`, "the person's");
    await terminal?.prompt("Carry on.");
    if (work === "needs permission" && terminal)
      return expecting("the person's", () => terminal.showPermission(`call-${number}`));
    if (work === "finishes" && terminal) return expecting("finished turn", () => terminal.endTurn("It is done."));
    if (!work.startsWith("asks")) return expecting("the person's", () => client.use("send", { text: "Halfway." }));
    const question = work === "asks" ? `Tabs or spaces in file ${number}?` : "Shall I push to main?";
    return expecting(work === "asks" ? "question" : "the person's", () =>
      terminal ? terminal.endTurn(question) : client.use("ask", { question }),
    );
  }

  async function flip(there: () => Promise<unknown>, back: () => Promise<unknown>) {
    await there();
    undo.push(back);
  }

  async function suffer({ mishap, mishapMinutes, agent: number }: Step) {
    const agent = number % 2 === 0 ? "global" : custom;
    const pause = (value: boolean) => () => host.call("settings.set", { key: "paused", value });
    const budget = (turns: number | null) => () => host.call("agents.set", { agent, turns });
    const ms = mishapMinutes * MINUTE_MS;
    if (mishap === "switch flipped")
      await flip(
        () => host.call("agents.stop", { agent }),
        () => host.call("agents.start", { agent }),
      );
    if (mishap === "pause flipped") await flip(pause(true), pause(false));
    if (mishap === "budget flipped") await flip(budget(1), budget(null));
    if (mishap === "deleted")
      await flip(
        () => host.call("agents.delete", { agent: custom }),
        async () => (custom = await addCustomOverseer()),
      );
    if (mishap === "restart") await host.restart();
    if (mishap === "downtime") {
      witness.elapsedMs += ms;
      await host.restart({ downForMs: ms });
    }
    if (mishap === "clock set forward") await host.jump(ms);
    if (mishap === "clock set back") {
      // Only a card that is held at that moment can be stranded, and a short jump is the hardest to notice.
      overseer.conduct = "hangs in a tool";
      await revive();
      await alert("It is late", `late-${raised}`, "alert");
      await atRest();
      host.clock.setBack(0.75 * MINUTE_MS);
      await pass(KEEPER_INTERVAL_MS);
      await pass(2 * MINUTE_MS);
      host.clock.setBack(ms);
      await pass(KEEPER_INTERVAL_MS);
    }
    if (mishap === "storm")
      for (let each = 0; each < 22; each++) await alert("It is slow", `storm-${raised}-${each}`, "alert");
  }

  /** The person restarts an overseer that is down or stuck, so that the next conduct is put to the test too. */
  async function revive() {
    for (const { id: agent, state, isInTurn } of (await host.call("agents.list", {})).items) {
      if (state !== "failed" && state !== "stalled" && !isInTurn) continue;
      await host.call("agents.stop", { agent });
      await host.call("agents.start", { agent });
    }
    await atRest();
  }

  /** Stops at each deadline on the way. */
  async function pass(ms: number) {
    for (let leftMs = ms; leftMs > 0; ) {
      const stepMs = Math.min(leftMs, witness.untilNextDeadline());
      leftMs -= stepMs;
      witness.elapsedMs += stepMs;
      await host.jump(stepMs);
      await atRest();
      await witness.check();
    }
  }

  async function live(each: Step) {
    overseer.conduct = each.conduct;
    // What went wrong in the last hour is mended, or most of the day would pass with no overseer at all.
    for (const mend of undo.splice(0)) await mend();
    if (each.isRevived) await revive();
    await doWork({ agent: (each.agent + 1) % 8, work: "asks" });
    await doWork({ agent: (each.agent + 2) % 8, work: "asks to push" });
    await doWork(each);
    await alert(`Check ${raised} is slow`, `check-${raised}`, "alert");
    await atRest();
    await witness.check();
    await pass(each.minutesBeforeMishap * MINUTE_MS);
    await suffer(each);
    await atRest();
    await witness.check();
    await pass((54 - each.minutesBeforeMishap) * MINUTE_MS);
  }
  return { host, witness, live };
}

describe("a working day of eight agents", () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + DAYS; seed++) {
    it(`hides no card past its deadline, whatever the overseers do (seed ${seed})`, async () => {
      const { host, witness, live } = await startDay();
      for (const each of fc.sample(day, { seed, numRuns: 1, unbiased: true })[0]) await live(each);
      if (process.env.OVERSEER_SIMULATED_DAYS) console.log(Object.fromEntries(witness.outcomes));
      assert.equal(witness.untilNextDeadline(), Number.POSITIVE_INFINITY);
      const wasKept = [...witness.outcomes.keys()].some((outcome) => /in time|card\.(silenced|answered)/.test(outcome));
      assert.ok(wasKept, "No card was ever held, so the day showed nothing.");
      assert.deepEqual(
        host.logged.filter((line) => line.startsWith("error")),
        [],
      );
    });
  }
});
