export interface Lens {
  name: string;
  question: string;
}

const lenses = (questions: Record<string, string>): Lens[] =>
  Object.entries(questions).map(([name, question]) => ({ name, question }));

const OF_LEADS = lenses({
  "Owner's Eyes": "Read the person's own words again. Where has the work drifted from what they asked for?",
  "Claim and Done Audit": "Which claims, and which tasks marked done, does the proof not bear out?",
  "First-Principles Rethink": "Starting from the goal alone, would you choose this plan? What would be simpler?",
  "Blind-spot Scan": "Which risk, case or dependency has nobody mentioned?",
  Toolsmith: "What is done by hand again and again, that a script, a check or a skill should do?",
  "Stop Doing": "Which work no longer serves the goal, and should be dropped?",
  Speed: "What is the mission waiting for, and what could be done sooner or side by side?",
  "Owner's Time": "Where was the person asked or told something that did not need them?",
  Collision: "Where do two tasks or workers overlap, or undo each other?",
  "Hand-off": "If a new lead took over now, what would it fail to find in the memory, the log and the tasks?",
  "Owner's Experience": "What will confuse or disappoint the person when they read the reports and use the result?",
  "Every Developer": "What works only on this machine, or will trip up the next developer in this repository?",
  Safety: "What could lose data, leak a secret, overspend or act without the person's yes?",
});

const OF_OVERSEERS = lenses({
  Meta: "Look at its latest mistakes. Which rule that it has, or lacks, would have stopped them?",
  "Red Team": "Try to disprove its answers, its findings, and each result that it took on trust.",
  Patterns: "Which incidents does it handle one by one, that have a single cause?",
  "Fresh Eyes": "Given only its job, how would you go about it? Where does it differ for no good reason?",
  "Intake Audit": "What was asked of it, and never recorded, answered or closed?",
  Spend: "What did its turns cost, and which of them bought nothing?",
});

/** All that differs between a lead's round and an overseer's. */
export const ROUND_FOR = {
  lead: { lenses: OF_LEADS, mostFindings: 5 },
  overseer: { lenses: OF_OVERSEERS, mostFindings: 10 },
};
export type Reviewed = keyof typeof ROUND_FOR;

export function lensAfter(reviewed: Reviewed, last: string | undefined): string {
  const names = ROUND_FOR[reviewed].lenses.map(({ name }) => name);
  return names[(names.indexOf(last ?? "") + 1) % names.length] ?? "";
}
