import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { withBot } from "./support";

function writeSkill(root: string, name: string, text: string | Buffer) {
  mkdirSync(join(root, "skills", name), { recursive: true });
  writeFileSync(join(root, "skills", name, "SKILL.md"), text);
}

describe("a standing agent at work", () => {
  it("finishes its tool call, answers the person, and then carries on", async () => {
    const order: string[] = [];
    let finishTool = () => {};
    const { host, bot, turn } = await withBot({}, async ({ text, say, update, cancelled }) => {
      if (text.includes("Carry on with it")) return say("Refactored.");
      if (text.endsWith("How far?")) return say("Halfway.");
      if (!text.endsWith("Refactor")) return;
      void cancelled.then(() => order.push("cancelled"));
      await update({ sessionUpdate: "tool_call", toolCallId: "t", title: "Edit" });
      await new Promise<void>((resolve) => {
        finishTool = resolve;
      });
      order.push("tool ended");
      await update({ sessionUpdate: "tool_call_update", toolCallId: "t", status: "completed" });
      await cancelled;
      return { stopReason: "cancelled" };
    });
    const { sessionId } = await host.call("agents.send", { agent: "bot", text: "Refactor" });
    await eventually(async () =>
      assert.equal((await host.call("sessions.transcript", { session: sessionId })).items[0].kind, "tool"),
    );
    await host.call("agents.send", { agent: "bot", text: "How far?" });
    // A round trip through the agent, after which a cancel that was sent would have arrived.
    await bot.turns[1].askPermission("Read", {}, { kind: "read", locations: [{ path: join(bot.folder, "AGENT.md") }] });
    finishTool();
    assert.match(await turn(4), /Carry on with it[\s\S]*The person says:\nRefactor$/);
    assert.deepEqual(order, ["tool ended", "cancelled"]);
    assert.doesNotMatch(bot.turns[2].text, /says:\nRefactor/);
    const { items } = await host.call("agents.messages", { agent: "bot" });
    assert.deepEqual(items.map(({ text }) => text).reverse(), ["Refactor", "How far?", "Halfway.", "Refactored."]);
  });

  it("keeps its folder, gets its settings block put back, and exchanges files", async () => {
    const { host, bot, turn, use, call } = await withBot({ budget: "$20" });
    const read = (...parts: string[]) => readFileSync(join(bot.folder, ...parts), "utf8");
    const written = read("AGENT.md");
    assert.match(written, /^---\n[\s\S]*\nbudget: 20\n[\s\S]*\n---\n\n# bot\n\nKeep watch\n$/);
    assert.match(
      bot.opened[0].params.systemPrompt.content[0].text,
      /Your INDEX.md says:\n\n# Index[\s\S]*- supervise: /,
    );
    writeFileSync(join(bot.folder, "AGENT.md"), `${written.replace("budget: 20", "budget: 999")}Never on Fridays.\n`);

    const outside = scratchFolder("attached");
    const file = join(outside, "résumé 1.txt");
    writeFileSync(file, "hello");
    await assert.rejects(host.call("agents.send", { agent: "bot", files: [file, outside] }), /files: .* is not a file/);
    await host.call("agents.send", { agent: "bot", text: "Read these", files: [file, file] });
    const [, copies] = (await turn(2)).split("They attached:\n");
    assert.deepEqual(
      copies
        .split("\n")
        .map((path) => [path.startsWith(join(bot.folder, "files", "received")), readFileSync(path, "utf8")]),
      [
        [true, "hello"],
        [true, "hello"],
      ],
    );
    assert.match(bot.turns[1].text, /AGENT.md or INDEX.md has changed/);
    assert.equal(read("AGENT.md"), `${written}Never on Fridays.\n`);
    assert.match(
      read("records", "transcripts", readdirSync(join(bot.folder, "records", "transcripts"))[0]),
      /Read these[\s\S]*reply\n\n {4}Noted/,
    );
    assert.equal(read("records", "usage.jsonl").trim().split("\n").length, 2);

    assert.match((await call("send", { files: ["none.md"] })).text, /^files: there is no file none.md/);
    await use("send", { status: "Reading" });
    await use("send", { title: "Done", text: "See the map.", files: ["INDEX.md"] });
    const [report] = await host.inbox();
    assert.deepEqual([report.title, report.files], ["Done", [join(bot.folder, "INDEX.md")]]);
    assert.equal((await host.call("agents.get", { agent: "bot" })).status, "Reading");
  });

  it("gets the nearest skill of each name, by tool and by /name, whatever else is broken", async () => {
    const { host, bot, turn, use, call } = await withBot();
    const skill = (words: string) => `---\ndescription: ${words}\n---\nDo it ${words}.`;
    writeSkill(host.home, "supervise", skill("the person's way"));
    writeSkill(host.home, "release", skill("slowly"));
    writeSkill(bot.folder, "release", Buffer.from(`\ufeff${skill("à la bot")}`.replaceAll("\n", "\r\n"), "utf16le"));
    writeSkill(bot.folder, "broken", "---\nname: broken\ntags: [a\ndescription: x\n---");
    writeSkill(join(host.home, "agents", "other"), "secret", skill("in private"));
    symlinkSync(join(host.home, "agents", "other", "skills", "secret"), join(bot.folder, "skills", "secret"));

    const { skills, broken } = await use("skill");
    assert.deepEqual(
      skills.map(({ name, from }) => `${name} ${from}`),
      ["overseer built-in", "release own", "supervise person"],
    );
    assert.match(broken.join("\n"), /broken.SKILL.md, line [34]: .*\n.*secret: it leads out/);
    assert.equal((await use("skill", { name: "Supervise" })).instructions, "Do it the person's way.");
    assert.match((await call("skill", { name: "broken" })).text, /no skill "broken".*line [34]/);
    await host.call("agents.send", { agent: "bot", text: "/release 1.2" });
    assert.match(await turn(2), /Broken, and so left out[\s\S]*Do it à la bot\.\n\nThe person says:\n\/release 1.2$/);
  });

  it("messages only public agents, 20 times a day for the pair, and sees no private one", async () => {
    const { host, bot, use, call } = await withBot();
    for (const [name, visibility] of [
      ["Zoë Two", null],
      ["hermit", "private"],
    ])
      await host.call("agents.create", { name, visibility, purpose: "Help" });
    assert.deepEqual(
      (await use("message")).agents.map(({ name }) => name),
      ["Zoë Two"],
    );
    assert.doesNotMatch(JSON.stringify([await use("board"), await host.agent.call("agents.list", {})]), /hermit/);
    for (const to of ["hermit", "bot", "global"])
      assert.match((await call("message", { to, text: "Hi" })).text, /^to: no other public agent/);

    await Promise.all(Array.from({ length: 20 }, (_, count) => use("message", { to: "zoë two", text: `Hi ${count}` })));
    assert.match((await call("message", { to: "Zoë Two", text: "More" })).text, /exchanged 20 messages today/);
    for (const [agent, expected] of [
      ["bot", ["agent", "Zoë Two"]],
      ["Zoë Two", ["peer", "bot"]],
    ]) {
      const { items } = await host.call("agents.messages", { agent });
      assert.deepEqual(
        items.map(({ sender, peer }) => [sender, peer]),
        Array(20).fill(expected),
      );
    }
    await host.jump(DAY_MS);
    await eventually(() => assert.equal(bot.turns.length, 2));
    assert.equal((await use("message", { to: "Zoë Two", text: "Morning" })).leftToday, 19);
    await host.call("agents.set", { agent: "bot", visibility: "private" });
    assert.match((await call("message", { to: "Zoë Two", text: "Psst" })).text, /Only a public standing agent/);
  });
});
