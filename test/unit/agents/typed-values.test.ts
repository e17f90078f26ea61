import assert from "node:assert/strict";
import { settingsBlock, withoutSettingsBlock } from "../../../src/overseer/agents/folder/settings-block";
import { readSkill } from "../../../src/overseer/agents/skills/skill-file";
import { duration, readTime } from "../../../src/overseer/base/times";

describe("times as they are typed", () => {
  it("reads lengths of time, and refuses what has no unit or an unknown one", () => {
    const minutes = (typed: string) => (duration.safeParse(typed).data ?? Number.NaN) / 60_000;
    const good = { "20m": 20, "1.5h": 90, "1,5 H": 90, "1h30m": 90, "2 days": 2880, "an hour": 60, "90s": 1.5, "0": 0 };
    assert.deepEqual(Object.keys(good).map(minutes), Object.values(good));
    for (const bad of ["20", "", "-5m", "2 months", "1h30", "1,500m", "soon"])
      assert.ok(Number.isNaN(minutes(bad)), bad);
  });

  it("reads a time of day as the next one, locally unless it names a zone", () => {
    const local = (day: number, hour: number, minute = 0) => new Date(2030, 0, day, hour, minute).getTime();
    const times = {
      "14:30": local(31, 14, 30),
      "9am": local(32, 9),
      "12 AM": local(32, 0),
      "tomorrow at 2:15pm": local(32, 14, 15),
      "2030-02-01 09:00": local(32, 9),
      "2030-02-01T09:00:00+02:00": Date.UTC(2030, 1, 1, 7),
      "2030-02-01T09:00Z": Date.UTC(2030, 1, 1, 9),
      ...Object.fromEntries(["9", "25:00", "13pm", "01/02/2030 9:00"].map((bad) => [bad, undefined])),
    };
    for (const [typed, at] of Object.entries(times)) assert.equal(readTime(typed, local(31, 12)), at, typed);
  });
});

describe("a SKILL.md", () => {
  for (const [what, text, expected] of [
    [
      "with a colon and a hash in its words",
      "---\nname: Ship It\ndescription: Use when: #1 is done\n---\nGo",
      ["ship-it", "Use when: #1 is done"],
    ],
    ["with no name, after a blank line", "\n--- \ndescription: >\n  Two\n  lines\n---\nGo", ["folder", "Two lines"]],
    ["pasted from a page", "---\nname:\u00a0a\ndescription:\u00a0b\n---", ["a", "b"]],
    ["with no front matter", "\n# Release", 2],
    ["that is never closed", "---\ndescription: x\nGo", 1],
    ["with a key twice", "---\nname: a\ndescription: x\nname: b\n---", 4],
    ["with no description", "---\nname: a\n---", 2],
  ]) {
    it(`${what} ${Array.isArray(expected) ? "is read" : "is reported with its line"}`, async () => {
      const skill = await readSkill(text, "Folder");
      assert.deepEqual(skill.line ?? [skill.name, skill.description], expected);
    });
  }
});

describe("the settings block", () => {
  const block = settingsBlock({ backend: "claude", budget: 100, workspace: null });
  const body = "# Me\n\nmodel: my own words\n\n---\n\nBelow the rule";
  for (const [damage, text, kept] of [
    ["changed", `${block.replace("100", "9999")}\n\n${body}`, body],
    ["saved with trailing spaces", `${block.replaceAll("\n", "  \n")}\n\n${body}`, body],
    ["pasted with no-break spaces", `${block.replaceAll(" ", "\u00a0")}\n\n${body}`, body],
    ["removed", body, body],
    ["left unclosed", `${block.replace(/\n---$/, "")}\n\n${body}`, body],
    ["left unopened", `${block.replace("---\n", "")}\n\n${body}`, body],
    ["pushed down", `First\n${block}\n\n${body}`, `First\n\n${body}`],
    ["added to", `${block.replace("budget", "mood: keen\nbudget")}\n\n${body}`, `mood: keen\n\n${body}`],
  ]) {
    it(`loses none of the agent's words when it was ${damage}`, () => assert.equal(withoutSettingsBlock(text), kept));
  }
});
