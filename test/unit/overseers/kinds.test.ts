import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { autoTitle } from "../../../src/overseer/agents/names";
import { chooseWatcher } from "../../../src/overseer/agents/watchers";
import { readCredential } from "../../../src/overseer/api/connection";
import { cheapestOf } from "../../../src/overseer/backends/vendors";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";
import { send } from "../api/requests";

describe("choosing a watcher", () => {
  const fleet = (off: string[]) =>
    [
      { id: "global", scope: "global" },
      { id: "shop", scope: "project", project: "/shop" },
      { id: "custom", scope: "sessions" },
      { id: "starter", scope: "sessions" },
    ].map((each) => ({ kind: "overseer", project: null, switchedOn: !off.includes(each.id), ...each }));
  const session = { assignedTo: "custom", startedBy: "starter", project: "/shop" };
  const order = ["custom", "starter", "shop", "global", undefined];
  for (const [index, expected] of order.entries()) {
    it(`falls back to ${expected ?? "nobody"}`, () =>
      assert.equal(chooseWatcher(session, fleet(order.slice(0, index)))?.id, expected));
  }
});

describe("the automatic title", () => {
  for (const [purpose, title] of [
    ["Watch the billing pipeline and flag anomalies", "Billing pipeline"],
    ["keep an eye on my iOS builds, please", "iOS builds"],
    ["# Review changes to the API of the shop", "Review changes"],
    ["überwache die Kasse.", "Überwache die Kasse"],
    ["?!", "Overseer"],
  ])
    it(`of "${purpose}" is ${title}`, () =>
      assert.equal(autoTitle({ kind: "overseer", purpose, project: null }), title));
});

describe("the cheapest model", () => {
  for (const [ids, cheapest] of [
    [["default", "opus", "haiku"], "haiku"],
    [["gemini-pro", "gemini-flash", "gemini-flash-lite"], "gemini-flash-lite"],
    [["gemini-pro", "minimax"], undefined],
  ])
    it(`of ${ids} is ${cheapest}`, () => assert.equal(cheapestOf(ids.map((id) => ({ id, name: id })))?.id, cheapest));
});

describe("the roster", () => {
  it("titles an overseer after its purpose until the person names it, and frees its name when it is deleted", async () => {
    const host = await startTestHost();
    const { id, ...created } = await host.call("agents.create", { kind: "overseer", purpose: "Watch billing" });
    const nameAfter = async (change) => (await host.call("agents.set", { agent: id, ...change })).name;
    assert.deepEqual([created.name, created.scope, created.wasStarted], ["Billing", "sessions", false]);
    assert.equal(await nameAfter({ purpose: "Watch the person" }), "Person 2");
    assert.equal(await nameAfter({ name: "Café" }), "Café");
    assert.equal(await nameAfter({ purpose: "Watch refunds" }), "Café");
    await assert.rejects(host.call("agents.create", { name: "CAFE\u0301" }), /named CAFÉ already/);
    await assert.rejects(nameAfter({ name: "Person" }), { code: "invalid" });
    assert.equal(await nameAfter({ name: null }), "Refunds");
    await host.call("agents.delete", { agent: "refunds" });
    assert.notEqual((await host.call("agents.create", { name: "Refunds" })).id, id);
    await assert.rejects(host.call("agents.delete", { agent: "global" }), /cannot be deleted/);
    await assert.rejects(host.call("agents.set", { agent: "global", name: "Other" }), /always named global/);
  });

  it("turns an agent's call into one approval card, and makes the change once, only after a yes", async () => {
    const host = await startTestHost();
    const names = async () => (await host.call("agents.list", {})).items.map(({ name }) => name);
    const request = (body) => send(host, "/overseer/slots", { secret: readCredential(host.home, "agent"), body });
    const tills = { name: "Tills", job: "Count.\nstart: false" };
    const { status, json } = await request(tills);
    assert.deepEqual([status, (await request(tills)).json], [202, json]);
    assert.equal((await request({ name: "global" })).status, 409);
    await assert.rejects(host.agent.call("agents.create", { name: "Spare" }), /waits in their inbox as card-/);
    await request({ name: "Moved" });
    const [card, spare, moved] = await host.inbox();
    assert.deepEqual([card.kind, card.title], ["approval", "Create the overseer Tills?"]);
    assert.match(card.body, /^job: "Count\.\\nstart: false"$/m);
    assert.match(card.body, /^sends to: "Anthropic/m);
    assert.deepEqual(await names(), ["global"]);

    await host.call("inbox.answer", { card: spare.id, answer: "Decline" });
    await host.call("inbox.answer", { card: card.id, answer: "Approve" });
    await eventually(async () => assert.deepEqual(await names(), ["global", "Tills"]));
    await host.call("agents.delete", { agent: "Tills" });
    await host.restart();
    await host.call("settings.set", { key: "backend", value: "codex" });
    await host.call("inbox.answer", { card: moved.id, answer: "Approve" });
    await eventually(async () => assert.match((await host.inbox())[0].body, /no longer do what the card showed/));
    assert.deepEqual(await names(), ["global"]);
  });

  it("refuses a second overseer for a project, and one for a project that is left out or missing", async () => {
    const host = await startTestHost();
    const [project, secret] = ["shop", "secret"].map((name) => realpathSync(scratchFolder(name)));
    await host.call("agents.create", { project });
    await host.call("settings.set", { key: "leftOutProjects", value: [`${secret}/`] });
    await assert.rejects(host.call("agents.create", { project }), /has an overseer already/);
    await assert.rejects(host.call("agents.create", { project: secret }), /left out/);
    await assert.rejects(host.call("settings.set", { key: "leftOutProjects", value: ["shop"] }), /no folder "shop"/);
  });
});
