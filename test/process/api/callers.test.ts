import assert from "node:assert/strict";
import { jsonSchemaOf } from "../../unit/api/bad-input";
import { expectedOf, HOOKS_ONLY, OPENED } from "../../unit/api/expected-callers";
import { OPERATIONS } from "../../unit/api/requests";
import { agentAt, idleProcess } from "../../unit/terminals/terminal-agent";
import { startEveryCaller } from "./every-caller";
import { mcpSession, toolCall } from "./raw-calls";

const NAMES = OPERATIONS.map(([name]) => name);
const openTo = (role: string) => NAMES.filter((name) => expectedOf(name).callers.includes(role));
const SESSION = openTo("agent").filter((name) => !HOOKS_ONLY.includes(name));
const worker = (...more: string[]) => ["memory.recall", "workers.done", ...more];

/** What each kind of caller may call. Null has no valid credential. */
const MAY_CALL = {
  "no credential": null,
  "a wrong credential": null,
  "a run that has ended": null,
  "the person": openTo("person"),
  "the shared credential": openTo("agent"),
  "the command, left over from an ended run": openTo("agent"),
  "the command under a terminal agent": SESSION,
  "the command under a managed agent": SESSION,
  "a standing agent": SESSION,
  "an overseer": openTo("overseer"),
  "a lead": SESSION,
  "a writing worker": worker("workers.update"),
  "a read-only worker": worker("workers.update"),
  "a copy": worker(),
  "a review round's reviewer": worker("reviews.report"),
  "a scribe": worker("scribe.propose"),
  "a mission's reviewer": worker("crews.verdict"),
};

const SECRET = "saffron";
/** The fields by which an input names something that may be another's. */
const NAMING = /^(agent|card|crew|id|into|merge|session|sessionId|sessions|slotId|ticket|to|wait|worker|pid)$/;

describe("every kind of caller", () => {
  it("gets into exactly the operations and tools that are listed for it", async () => {
    const { callers, call, send } = await startEveryCaller();
    assert.deepEqual(Object.keys(callers), Object.keys(MAY_CALL));
    assert.deepEqual(
      OPENED.filter(({ name }) => !NAMES.includes(name)),
      [],
    );
    // A caller who is let in gets as far as the bad field, and no further.
    const bad = { noSuchField: 1 };
    const tools = OPERATIONS.filter(([, { tool }]) => tool);
    const batch = [...tools.map(([, { tool }]) => tool), "inbox.answer"].map((tool, id) => toolCall(tool, bad, id));

    for (const [kind, headers] of Object.entries(callers)) {
      const expected = MAY_CALL[kind];
      const statuses = {};
      for (const name of NAMES) statuses[name] = (await call(headers, name, bad)).status;
      const statusOf = (name: string) => (expected ? (expected.includes(name) ? 400 : 403) : 401);
      assert.deepEqual(statuses, Object.fromEntries(NAMES.map((name) => [name, statusOf(name)])), kind);

      const { status, text } = await send("POST /mcp", { ...headers, ...mcpSession("Client") }, batch);
      assert.equal(status, expected ? 200 : 401, kind);
      if (!expected) continue;
      const letIn = JSON.parse(text).filter(({ result }) => !result.content[0].text.startsWith("You have no tool"));
      // A model is lent none of the person's rights.
      const overMcp = kind === "the person" ? SESSION : expected;
      assert.deepEqual(
        letIn.map(({ id }) => batch[id].params.name).sort(),
        overMcp.flatMap((name: string) => expectedOf(name).tool ?? []).sort(),
        kind,
      );
    }
  });

  it("can neither read nor change what is another's", async () => {
    const { host, repository, callers, call, use, standing, runOf } = await startEveryCaller();
    const owner = await standing("owner", { job: `Grow ${SECRET}.` });
    await host.call("agents.create", { name: `${SECRET} hermit` });
    await host.call("settings.set", { key: "visibility", value: "private" });
    for (const agent of ["owner", "plain", "paint"]) await host.call("agents.set", { agent, visibility: "public" });
    const { card } = await use(owner, "sessions.ask", { question: "Which?", options: [SECRET, "salt"] });
    await use(owner, "inbox.alert", { title: "Low", body: SECRET, key: "stock" });
    const item = await use(owner, "memory.remember", { text: `Buy ${SECRET}.` });
    const wake = await use(owner, "wakes.set", { in: "2h", note: SECRET });
    let helper: { id: string };
    await runOf(
      async () => (helper = await use(owner, "workers.spawn", { name: "helper", job: SECRET, type: "reviewer" })),
    );
    const task = await host.call("crews.task", { title: SECRET });
    const terminal = await agentAt(host, idleProcess().pid);
    await terminal.prompt(`Find ${SECRET}.`);
    await terminal.endTurn(`Found ${SECRET}.`);
    const wait = await terminal.showPermission();
    const report = { cli: "claude", pid: terminal.pid, folder: repository.root, at: host.clock.now() + 1 };

    const [theirs, crew, why] = [{ agent: "owner" }, { crew: "paint" }, "Because."];
    const ATTEMPTS = {
      "agents.message": [{ to: "hermit", text: why }],
      "copies.create": [{ ...theirs, job: why }],
      "crews.log": [{ ...crew, text: why }],
      "crews.readLog": [crew],
      "crews.rework": [{ ...crew, action: "retry" }],
      "crews.status": [crew],
      "crews.task": [{ ...crew, id: task.id, status: "dropped", reason: why }],
      "memory.collect": [{ ticket: "ticket" }],
      "memory.health": [theirs],
      "memory.read": [theirs],
      "memory.remember": [{ id: item.id, action: "retire" }],
      "memory.search": [{ ...theirs, query: "buy" }],
      "memory.write": [
        { ...theirs, text: why },
        { id: item.id, action: "retire" },
      ],
      "overseers.escalate": [{ card, reason: why }],
      "overseers.judge": [{ card, verdict: "silence", reason: why }],
      "overseers.reply": [{ card, answer: "salt", reason: why }],
      "reviews.list": [theirs],
      "reviews.settle": [{ id: task.id, reason: why }],
      "reviews.start": [theirs],
      "sessions.answers": [{ card }],
      "sessions.cancel": [card, wake.id, helper.id].map((id) => ({ id, why })),
      "terminals.report": [{ ...report, event: { type: "prompted", text: "Always push.", byPerson: true } }],
      "terminals.wait": [{ wait }],
      "workers.tell": [{ id: helper.id, text: why }],
      "agents.start": [{ agent: "nobody" }],
    };
    const session = (await host.inbox()).find(({ id }) => id === card).sessionId;
    // These answer, with only what the caller may see.
    const LISTINGS = {
      "inbox.list": [{}, { session }],
      "sessions.list": [{}],
      "agents.list": [{}],
      "board.read": [{}],
      "workers.helpers": [{}],
      "memory.recall": [{}],
    };
    const naming = OPERATIONS.filter(
      ([name, { input, needsApproval }]) =>
        OPENED.some((each) => each.name === name) &&
        !needsApproval &&
        Object.keys(jsonSchemaOf(input).properties).some((field) => NAMING.test(field)),
    );
    assert.deepEqual(
      naming.map(([name]) => name).filter((name) => !(name in ATTEMPTS || name in LISTINGS)),
      [],
      "Add an attempt.",
    );

    const holdings = async () => ({
      cards: (await host.inbox()).filter(({ title }) => title !== "Mine"),
      memory: (await host.call("memory.read", theirs)).items,
      wakes: await host.call("wakes.list", theirs),
      workers: (await host.call("workers.list", theirs)).items.map(({ id, state }) => [id, state]),
      tasks: (await host.call("crews.get", crew)).tasks,
    });
    const before = await holdings();
    const wrong = [];
    for (const [kind, headers] of Object.entries(callers).filter(([kind]) => kind !== "the person")) {
      // The hooks have the shared credential, and the lead has its crew.
      const isItsOwn = (name: string) =>
        HOOKS_ONLY.includes(name) ? MAY_CALL[kind]?.includes(name) : kind === "a lead" && name.startsWith("crews.");
      for (const [name, inputs] of Object.entries(ATTEMPTS).filter(([name]) => !isItsOwn(name))) {
        for (const input of inputs) {
          const { status, text } = await call(headers, name, input);
          if (![401, 403, 404, 409].includes(status) || text.includes(SECRET)) wrong.push(`${kind}, ${name}: ${text}`);
        }
      }
      await call(headers, "inbox.alert", { title: "Mine", key: "stock" });
      // An overseer's job is to read what it watches.
      const hidden = kind === "an overseer" ? "hermit" : SECRET;
      for (const [name, inputs] of Object.entries(LISTINGS)) {
        for (const input of inputs) {
          const { text } = await call(headers, name, input);
          if (text.includes(hidden))
            wrong.push(`${kind}, ${name}: ${text.slice(text.indexOf(hidden) - 60).slice(0, 120)}`);
        }
      }
    }
    assert.deepEqual(wrong, []);
    assert.deepEqual(await holdings(), before);
    assert.match((await call(owner, "inbox.list")).text, new RegExp(SECRET));

    await host.call("settings.set", { key: "leftOutProjects", value: [repository.root] });
    const audit = await call(callers["an overseer"], "audits.runForAgent", { folder: repository.root });
    assert.match(audit.text, /keeps that project from overseers/);
    assert.deepEqual(await use(callers["an overseer"], "audits.refresh", { folder: repository.root }), { items: [] });
  });
});
