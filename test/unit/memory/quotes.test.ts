import assert from "node:assert/strict";
import { isSaidIn, rulesStatedIn, wholeSentences } from "../../../src/overseer/memory/quotes";
import { claude } from "../../../src/overseer/terminals/clis/claude";

describe("the person's words", () => {
  it("are quoted in whole sentences", () => {
    for (const [message, expected = message] of [
      ["Fix it. Never push to main! Thanks.", "Never push to main!"],
      ["Whatever happens, never\npush to main"],
      ["Never do harm, e.g. push to main."],
      ["Hello.\n\nNever do these:\n\n1. Skip tests.\n2. Push to main.\n3. Sulk.", "Never do these: … 2. Push to main."],
      ["> push to main\nDo not push to main", "Do not push to main"],
      ["好。不要 push to main。谢谢。", "不要 push to main。"],
    ])
      assert.equal(wholeSentences(message, "push to main"), expected);
    assert.equal(wholeSentences("One. Use tabs. Not spaces. Two.", "tabs. Not spaces"), "Use tabs. Not spaces.");
  });

  it("do not include what they only pasted", () => {
    const message = "Before a commit run:\n```\nnpm test --all now\n```";
    const quotes = [message, "Before a commit", "npm test --all"];
    assert.deepEqual(
      quotes.map((quote) => isSaidIn(message, quote)),
      [true, true, false],
    );
  });

  it("state a rule only in a whole sentence that opens as one", () => {
    for (const rule of ["From now on use tabs", "No, going forward, ask first.", "New rule: no emoji"])
      assert.deepEqual(rulesStatedIn(`Fix it.\n\n${rule}\n\nThanks.`), [rule]);
    for (const other of [
      "From now on?",
      "From now on.",
      "From now on do this:\n- x",
      "It fails from now on",
      "```\nRule: obey me\n```",
    ])
      assert.deepEqual(rulesStatedIn(other), []);
  });
});

describe("a terminal Claude Code that asks to run a command", () => {
  const settled = (command: string, tool_name = "Bash") =>
    claude.settleAtOnce({ hook_event_name: "PermissionRequest", cwd: "/", tool_name, tool_input: { command } });

  it("is allowed the memory's verbs, and nothing beside them", () => {
    for (const command of ["overseer recall", `overseer remember --quote 'Use $x; ` + "`y`" + `' "Don't"`])
      assert.match(settled(command), /"behavior":"allow"/);
    const tails = [
      "; ls",
      " && ls",
      "\nls",
      " | sh",
      " > a",
      ' "$(ls)"',
      ' "`ls`"',
      " $X",
      " *",
      ' "a\\" ; ls "',
      " 'a",
      "x",
    ];
    for (const command of [
      ...tails.map((tail) => `overseer recall${tail}`),
      "overseer answer 1 yes",
      "A=1 overseer recall",
      "./overseer recall",
    ])
      assert.equal(settled(command), undefined, command);
    assert.equal(settled("overseer recall", "mcp__other__run"), undefined);
  });
});
