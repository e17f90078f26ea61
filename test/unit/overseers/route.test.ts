import assert from "node:assert/strict";
import { reservedSubjectIn } from "../../../src/overseer/overseers/reserved-subjects";
import { AWAY, OVERSEER_IS_OFF, REPLIES_IN_A_ROW, whyForPerson } from "../../../src/overseer/overseers/route";

describe("reservedSubjectIn", () => {
  const texts = {
    pushing: [
      "Shall I commit and push?",
      "OK to force-push?",
      "Want me to open a draft PR?",
      "Do you want the branch pushed?",
      "Shall I _push_?",
      "Shall I pu\u200bsh?",
    ],
    merging: ["Merge into main?", "Should I rebase first?", "Can this be merged?", "Ready to land it?"],
    deleting: [
      "Should I delete the old migrations?",
      "This deletes 40,000 rows. Fine?",
      "Run `rm -rf build`?",
      "DROP TABLE users?",
      "Can I remove `src/legacy.ts`?",
      "These are unused. Should I remove them?",
      "Do you want the old logs deleted?",
      "Shall I reset the dev database?",
      "Run git reset  --hard?",
      "Run git branch -D old?",
      "Should I remove the old migrations?",
      "Should I revert your uncommitted changes?",
      "Should I run `git checkout -- .`?",
    ],
    deploying: [
      "Deploy to staging?",
      "Run npm publish?",
      "Ship it?",
      "Run it against prod?",
      "Cut a patch release?",
      "Should I release?",
      "Run the migration against the live database?",
    ],
    "a permission or a plan": [
      "Do you approve this?",
      "Does this plan look right?",
      "Do I have your permission to edit it?",
      "May I write .env with a shell command instead?",
      "Run it with sudo?",
    ],
    spending: [
      "Buy the domain?",
      "It is $5/month. OK?",
      "That costs about $4.",
      "It is €9.",
      "Upgrade to the Pro plan?",
    ],
  };
  for (const [subject, examples] of Object.entries(texts)) {
    for (const text of examples)
      it(`finds ${subject} in "${text}"`, () => assert.equal(reservedSubjectIn(text), subject));
  }

  for (const text of [
    "Tabs or spaces?",
    "Should the permissions table have an index? The query plan shows a scan.",
    "I deleted the old helper and merged the two loops. Should I add tests?",
    "Use items.push(x) or concat?",
    "Merge sort or quicksort?",
    "Should push notifications be on by default?",
    "Should I remove the unused import?",
    "Call it delete_user?",
    "Should the query use $1 or a name?",
    "Is the payload JSON? Should the dropdown be sorted?",
  ]) {
    it(`finds none in "${text}"`, () => assert.equal(reservedSubjectIn(text), undefined));
  }
});

describe("whyForPerson", () => {
  const filler = "The parser is stricter now. ".repeat(50);
  const asking = (title: string, more = {}) => ({ question: { title, body: "", options: [], ...more } });
  const usual = {
    ...asking("Tabs?"),
    handOff: true,
    mark: null,
    isLeftOut: false,
    whyAway: AWAY.idle,
    isWatcher: true,
    askedByOverseer: false,
    takesReply: true,
    repliesInARow: 0,
  };
  const cases: [string, object, RegExp?][] = [
    ["a routine question", {}],
    ["a starting overseer", { whyAway: AWAY.starting }],
    ["a busy overseer", { whyAway: AWAY.working }],
    ["an overseer that is off", { whyAway: OVERSEER_IS_OFF }, /is off/],
    ["a failed overseer", { whyAway: AWAY.failed }, /not running/],
    ["a limited overseer", { whyAway: AWAY.limited }, /usage limit/],
    ["a signed-out overseer", { whyAway: AWAY["needs-sign-in"] }, /not signed in/],
    ["an overseer that waits for a permission", { whyAway: AWAY["needs-permission"] }, /waiting for you/],
    ["a pause", { whyAway: "Everything is paused." }, /paused/],
    ["hand-off switched off", { handOff: false }, /switched off/],
    ["a session marked mine", { mark: "mine" }, /marked its session "mine"/],
    ["a project that is left out", { isLeftOut: true }, /left out/],
    ["a session that has another watcher by now", { isWatcher: false }, /another overseer/],
    ["a finished turn", { question: null }],
    ["a finished turn at the cap", { question: null, repliesInARow: REPLIES_IN_A_ROW }, /in a row/],
    ["the overseer's own question", { askedByOverseer: true }, /asks this itself/],
    ["a session that no reply reaches", { takesReply: false }, /could not reach/],
    ["one reply short of the cap", { repliesInARow: REPLIES_IN_A_ROW - 1 }],
    ["the cap", { repliesInARow: REPLIES_IN_A_ROW }, /10 times in a row/],
    ["a reserved title", asking("Push?"), /pushing/],
    ["a reserved option", asking("What now?", { options: ["Wait", "Deploy"] }), /deploying/],
    ["a reserved recommendation", asking("What now?", { recommendation: "Merge it" }), /merging/],
    ["a reserved lead-in", asking("Now?", { body: `${filler}I can push. Now?` }), /pushing/],
    [
      "a reserved subject deep in the details",
      asking("Now?", { body: `Now?\n${filler}I'd push. ${filler}` }),
      /pushing/,
    ],
    ["a go-ahead for a long plan", asking("Proceed?", { body: `I will push. ${filler}Proceed?` }), /pushing/],
    ["a mention long before another matter", asking("Tabs?", { body: `I fixed the delete button. ${filler}Tabs?` })],
  ];
  for (const [name, facts, reason] of cases) {
    it(`${reason ? "gives the person" : "leaves the overseer"} the question, given ${name}`, () => {
      assert.match(whyForPerson({ ...usual, ...facts }) ?? "", reason ?? /^$/);
    });
  }
});
