// The demo's terminal agent, and the story's narrator. It reports through the hooks that Claude Code would use.
import { writeFileSync } from "node:fs";
import { hook } from "./hook.mjs";
import { QUESTIONS } from "./questions.mjs";
import { ask, callToAct, finishTurn, narrate, prompt, screen, withPermission } from "./scripted-turns.mjs";
import { Stage } from "./stage.mjs";

const BANNER_FILE = "banner.txt";

const stage = Stage.inherited();
// A reload opens this terminal again, beside the one that survived it.
if (stage.isGiverRunning("stand-in")) process.exit();
stage.give("stand-in");

screen.print(" DEMO: a scripted stand-in for a coding agent. It is not Claude Code, and uses no model. ", "inverse");
narrate('Sessions lists it as "claude", because it reports through the same hooks.');
await stage.waitFor("set-up");
await hook("SessionStart");

// The person's first prompt is what labels a session in the tree.
await prompt("Demo stand-in: tidy the cart", "user");
stage.give("first-prompt");
await stage.waitFor("board-open");
await stage.pause(12);
await finishTurn("I tidied the cart.");
narrate("1. A turn that simply ends is only marked unread, under Sessions.");
await stage.pause(8);

await prompt("Add tests");
narrate(
  "2. A routine question goes to the overseer. The Ledger, at the foot of the Board, shows what it answered and why.",
);
await stage.pause(4);
await ask(QUESTIONS.testRunner.text);
await stage.pause(2);
await finishTurn("Carrying on with the tests.");
await stage.pause(8);

await prompt("Add a banner");
narrate("3. The overseer escalates what is yours to decide.");
await stage.pause(4);
const answered = ask(QUESTIONS.banner.text);
callToAct("Your turn: click the card that appears under Inbox, and answer it.");
const words = await answered;
await stage.pause(2);
narrate("4. A permission goes straight to you, and never to the overseer.");
await stage.pause(3);
const write = { tool_name: "Write", tool_input: { file_path: BANNER_FILE, content: words } };
const settled = withPermission(`May I write "${words}" to ${BANNER_FILE}?`, write, () =>
  writeFileSync(BANNER_FILE, `${words}\n`),
);
callToAct("Your turn: allow or deny it in the Inbox.");
await finishTurn((await settled) ? `I wrote ${BANNER_FILE}.` : `I did not write ${BANNER_FILE}.`);
await stage.pause(4);

screen.print("");
narrate("5. A second agent, demo-writer, asks over MCP and sends you a report. Then a task fails, and raises a card.");
stage.give("permission-settled");
await stage.waitFor("task-failed");
await stage.pause(3);
callToAct('That is the whole story. Click "global" under Agents to chat with the overseer, or reload the window.');
