import type { Card } from "./card";

const STAYS_STOPPED = "It cannot go on by itself.";

const BY_TOPIC: Record<string, string> = {
  alert: "It was raised for you, and no overseer screened it.",
  report: "The agent sent it to you.",
  finished: "Its overseer did not deal with the finished turn.",
  audit: "The audit rejected the work, and only you can waive a rule.",
  "task-failed": "A task failed, and no overseer screened it.",
  "agent-failed": STAYS_STOPPED,
  "terminal-failed": STAYS_STOPPED,
  "crew-trouble": "The crew cannot get past this by itself.",
  spend: "Only you can allow more spending.",
  undelivered: "What you wrote never reached the agent.",
  collision: "One agent could overwrite another's work.",
  "change-failed": "You approved this change, and it could not be made.",
  "not-moved": "A move that you asked for could not be made.",
  "server-sign-in": "Only you can sign in.",
  "server-file": "The agent goes without these servers until the file is mended.",
  "watch-stopped": "The agent is no longer woken by this watch.",
  "rule-unconfirmed": "Only you can make a rule yours.",
  "rule-undone": "You are told whenever one of your rules changes.",
  "memory-import": "Nothing is imported without your yes.",
  "memory-import-skipped": "Part of an import that you approved was left out.",
  "memory-health": "A memory in this state serves its agents badly.",
  "job-suggestion": "Only you can change an agent's job.",
  "review-repeat": "The same fault came back after a review.",
  "review-missed": "A review that was due did not take place.",
  peer: "You are told whenever an agent makes a peer that can spend.",
  copy: "It is the result of a copy that was started for one job.",
  downtime: "Your agents did no work in that time.",
  "store-repaired": "You are told whenever Overseer's records were damaged.",
  "port-moved": "Your own scripts may need the new address.",
};

const BY_KIND: Record<Card["kind"], string> = {
  approval: "Only you decide this.",
  question: "No overseer could answer it for you.",
  alert: "No overseer may keep this kind of alert from you.",
  report: "It is for your information.",
};

/** Why a card is in front of the person: what was decided about this one, or else what holds for all like it. */
export function whyOf({ kind, topic, reason, boundFor }: Pick<Card, "kind" | "topic" | "reason" | "boundFor">): string {
  if (boundFor) return "It is on its way to its overseer, and leaves your inbox once it has arrived.";
  return reason ?? BY_TOPIC[topic] ?? BY_KIND[kind];
}
