import { hook } from "./hook.mjs";
import { wordsOfReply } from "./questions.mjs";
import { Screen } from "./screen.mjs";

const HINT_AFTER_MS = 8_000;
const STILL_WAITING =
  "Still waiting? Overseer hands nothing off while you are using this terminal. " +
  "To turn away, click the inbox icon in the status bar.";
const NOT_TYPED = "demo-script";
/** What comes before the person's words when Overseer types them, and when the hook carries them. */
const PERSONS_LEAD_IN = /^(?:Answer to card-\w+|\(card-\w+\) The person answered in their inbox): /;

export const screen = new Screen({
  onInterrupt: () => void hook("SessionEnd").then(() => process.exit()),
  onUnwantedLine: () => narrate("This stand-in follows a script, and takes no prompts of yours."),
});

// Notifications cover the right of the terminal, so narration keeps to the left.
const indented = (text) => text.replace(/(.{1,66})(?: |$)/g, "  $1\n").trimEnd();
export const narrate = (text) => screen.print(indented(text), "blue");
export const callToAct = (text) => screen.print(indented(text), ["bold", "magenta"]);
const say = (text) => screen.print(`stand-in: ${text}`);

/** A prompt from the `user` makes this terminal count as looked at. One from any other source does not. */
export async function prompt(text, source = NOT_TYPED) {
  screen.print(`\nscripted prompt: ${text}`, "bold");
  await hook("UserPromptSubmit", { prompt: text, source });
}

export async function finishTurn(message) {
  say(message);
  await hook("Stop", { last_assistant_message: message });
}

/** Ends the turn with a question, and resolves to the words of the answer, whichever way it comes. */
export async function ask(question) {
  say(question);
  const waiting = new AbortController();
  const timer = setTimeout(() => narrate(STILL_WAITING), HINT_AFTER_MS);
  const typed = screen.nextLine(waiting.signal).then((text) => ({ text, source: "user" }));
  const woken = hook("Stop", { last_assistant_message: question }, waiting.signal).then(({ exitCode, stderr }) => {
    if (exitCode === 2) return { text: stderr, source: NOT_TYPED };
    if (!waiting.signal.aborted) callToAct("Overseer no longer has this question. Type your answer here.");
    return typed;
  });
  const { text, source } = await Promise.race([typed, woken]);
  clearTimeout(timer);
  waiting.abort();

  const isPersons = source === "user" || PERSONS_LEAD_IN.test(text);
  const words = isPersons ? text.replace(PERSONS_LEAD_IN, "") : wordsOfReply(text);
  screen.print(`${isPersons ? "you" : "overseer"}: ${words}`, "green");
  // Overseer takes this, with the card's id in it, as the evidence that its answer arrived.
  await hook("UserPromptSubmit", { prompt: text, source });
  return words;
}

/** Asks on a card and in the terminal at once, and calls `act` only on a yes. Resolves to whether it did. */
export async function withPermission(question, toolCall, act) {
  say(`${question} (y/n)`);
  const waiting = new AbortController();
  const typed = screen.nextLine(waiting.signal).then((line) => /^y(?:es)?$/i.test(line));
  const decided = hook("PermissionRequest", toolCall, waiting.signal).then(({ stdout }) => {
    if (stdout) return JSON.parse(stdout).hookSpecificOutput.decision.behavior === "allow";
    if (!waiting.signal.aborted) callToAct("Overseer no longer has this request. Type y or n here.");
    return typed;
  });
  const isAllowed = await Promise.race([typed, decided]);
  waiting.abort();

  screen.print(`you: ${isAllowed ? "allowed" : "denied"}`, "green");
  if (isAllowed) {
    act();
    await hook("PostToolUse", toolCall);
  }
  return isAllowed;
}
