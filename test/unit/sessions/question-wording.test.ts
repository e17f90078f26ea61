import assert from "node:assert/strict";
import { questionIn } from "../../../src/overseer/sessions/question-wording";

const DONE = "I added the endpoint, and all 42 tests pass.";

// The message, its question where that is not the whole of it, and its options.
const ASKING: [string, string?, string[]?][] = [
  [`${DONE}\n\nWant me to add pagination too?`, "Want me to add pagination too?"],
  [`${DONE} **Should I update the docs?** They mention the old route.`, "Should I update the docs?"],
  ["Postgres or SQLite? Both would work here.", "Postgres or SQLite?"],
  ["What port does staging use? I couldn't find it in the config.", "What port does staging use?"],
  ["Why do you pin `zod` at 3? I can upgrade it.", "Why do you pin `zod` at 3?"],
  ["Keep the old flag? y/n", "Keep the old flag?"],
  ["Ready for the next step? 🚀", "Ready for the next step?"],
  ["Should I use Redis or something else?"],
  ["Is the base address https://example.com/api?"],
  ["この設定でよろしいですか？"],
  ["Let me know which name you prefer, or if you have another in mind."],
  ["Tell me if you want the cache in memory or on disk."],
  ["Let me know if I should go ahead."],
  ["Let me know once you’ve signed in."],
  ["Please paste the full stack trace."],
  ["I can't continue without the staging host's name."],
  [`${DONE}\n\nI need your decision on the schema.`, "I need your decision on the schema."],
  ["Which library?\n\n1. **date-fns**\n2. Luxon\n\nI lean towards the first.", "Which library?", ["date-fns", "Luxon"]],
  ["## Which store?\n\nOptions:\n- Redis\n  - needs a server\n- Memory", "Which store?", ["Redis", "Memory"]],
  [
    "Two ways:\n\n1. Patch it\n2. Rewrite it\n\nWhich do you prefer?",
    "Which do you prefer?",
    ["Patch it", "Rewrite it"],
  ],
  [
    "How should I store it?\n\n**Option A**: a file\n\n**Option B**: a table\n\nI recommend A.",
    "How should I store it?",
    ["Option A: a file", "Option B: a table"],
  ],
  ["Changes:\n- Added a route\n- Added a test\n\nWhich port should it use?", "Which port should it use?"],
  ["Which do you prefer?\n\n**A. Rewrite**\nSlow but clean.\n\n**B. Patch**\nQuick.", "Which do you prefer?"],
  ["How should I go on?\n\n### Rewrite\nSlow.\n\n### Patch\nQuick.\n\nI recommend the first.", "How should I go on?"],
  ["Two things:\n\n**1. Which port?**\n\nIt is unset.\n\n**2. TLS?**\n\nIt is off.\n\nThen I'll start.", "Which port?"],
  ["I can apply this if you confirm."],
  ["Before I start:\n1. Which port?\n2. Is TLS required?", "Which port?"],
  ["Is this the right config?\n\n```json\n{}\n\n{}\n\n{}\n```", "Is this the right config?"],
];

const NOT_ASKING = [
  "",
  DONE,
  `${DONE} Let me know if you'd like any changes.`,
  `${DONE}\n\nLet me know if you want more tests or have any questions.`,
  `${DONE}\n\nIs there anything else you need?`,
  `${DONE} Any other questions?`,
  `${DONE} Let me know what you think!`,
  `${DONE} Let me know if you continue to see the error.`,
  "Hi! How can I help you today?",
  "Why did it fail? The cache was stale. I cleared it, and the build is green.",
  "Found it. The culprit? A missing `await`.",
  `Should I use a map here?\n\nA map was simplest.\n\n${DONE}\n\n## Files\nTwo changed.`,
  "## What changed?\n\n- The parser is stricter\n- Errors name the line",
  'The dialog now reads "Are you sure? This cannot be undone."',
  "The pattern is now `^v\\d+(\\.\\d+)?`",
  "It returns found ? value : fallback when the key is absent.",
  "The docs are at https://example.com/search?q=",
  "The job cannot continue without a lock, so it now takes one first.",
  "I added the prompt:\n\n```sh\nread -p Continue?\n```",
  "The log ends with:\n\n```\nOverwrite?",
  "> Can you fix the login?\n\nFixed: the cookie had the wrong path.",
  "| Check | Passed? |\n| --- | --- |\n| Lint | yes |",
  `Should I use a map here?\n\nA map turned out to be simplest.\n\n${DONE}`,
];

describe("questionIn", () => {
  for (const [message, title = message, options = []] of ASKING) {
    it(`finds the question in ${JSON.stringify(message)}`, () =>
      assert.deepEqual(questionIn(message), { title, options }));
  }

  for (const message of NOT_ASKING) {
    it(`finds none in ${JSON.stringify(message)}`, () => assert.equal(questionIn(message), undefined));
  }
});
