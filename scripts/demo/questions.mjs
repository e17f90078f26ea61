/** What the scripted agents ask, and the tool with which the scripted overseer settles it. */
export const QUESTIONS = {
  testRunner: {
    text: "Which test runner should I use?",
    tool: "reply",
    input: { answer: "Use Node's own, node --test.", reason: "A routine choice, and easy to undo." },
  },
  banner: {
    text: "What should the shop's banner say?",
    tool: "escalate",
    input: { reason: "Wording is a matter of taste, so it is yours.", recommendation: "Welcome to the shop" },
  },
  changelog: {
    text: "Should the changelog list its newest entries first?",
    tool: "reply",
    input: { answer: "Yes, newest first.", reason: "That is the convention for changelogs." },
  },
};

/** An overseer's reply comes fenced as data, below a label that says whose it is. */
export function wordsOfReply(labelled) {
  return /^(`{3,}).*\n([\s\S]*?)\n\1$/m.exec(labelled)?.[2] ?? labelled;
}
