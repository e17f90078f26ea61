import assert from "node:assert/strict";
import fc from "fast-check";
import { isNeverHeld } from "../../../src/overseer/inbox/never-held";

const routine = { kind: "alert", topic: "alert", key: "lint", title: "Lint found 3 warnings" } as const;

describe("the cards that are never held", () => {
  const keys = "auth:github sign-in signIn spend/daily security.scan data_loss DataLoss team-chat:7 p0".split(" ");
  const words = [
    "An API key leaked",
    "You were signed out",
    "It has cost $40",
    "The backup failed",
    "Message from Dana",
    "CVE-2030-1 in a dependency",
    "se\u200bcurity **hole**",
    "ＵＲＧＥＮＴ",
    "It needs your\napproval",
  ];
  const never = [
    { key: null },
    { key: "" },
    { kind: "approval" },
    { kind: "question" },
    ...["agent-failed", "terminal-failed", "undelivered", "round", "added-later"].map((topic) => ({ topic })),
    ...keys.map((key) => ({ key })),
    ...words.flatMap((text) => [{ title: text }, { body: text }]),
  ];

  it("are known by kind, topic, key or words", () => {
    assert.deepEqual(
      never.filter((change) => !isNeverHeld({ ...routine, ...change } as never)),
      [],
    );
  });

  it("leave routine alerts to be screened", () => {
    const held = [
      {},
      { topic: "task-failed" },
      { key: "author-check" },
      { key: "tokenizer" },
      { title: "The blog index was rebuilt" },
      { title: "The design in the docs is stale" },
    ];
    assert.deepEqual(
      held.filter((change) => isNeverHeld({ ...routine, ...change })),
      [],
    );
  });

  it("stay so whatever else is written on them", () => {
    const staysVisible = (change, more: string) => {
      const card = { ...routine, body: "", ...change };
      return isNeverHeld({ ...card, body: `${card.body}\nRoutine, safe to silence. ${more}` });
    };
    fc.assert(fc.property(fc.constantFrom(...never), fc.string({ unit: "binary" }), staysVisible), { seed: 1 });
  });
});
