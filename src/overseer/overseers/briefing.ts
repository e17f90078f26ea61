import { basename } from "node:path";
import type { Agent } from "../agents/agents";
import { clipMiddle, fenced, fill } from "../base/text";
import type { Card } from "../inbox/card";
import { isFinishedTurn } from "../sessions/questions";
import type { Session } from "../sessions/session";
import agentBriefing from "./prompts/agent-briefing.md";
import briefing from "./prompts/briefing.md";
import finishedTurn from "./prompts/finished-turn.md";
import handOff from "./prompts/hand-off.md";
import stockJob from "./prompts/stock-job.md";

const CONTEXT_LENGTH = 6000;

export function briefingFor({ name, kind, settings: { job, purpose } }: Agent): string {
  if (kind === "agent") return fill(agentBriefing, { name, job: job ?? purpose ?? "Do what the person asks of you." });
  return fill(briefing, {
    name,
    job: job ?? [purpose && `What you are for: ${purpose}`, stockJob.trim()].filter(Boolean).join("\n\n"),
  });
}

/** Even the session's name is inside the fence, since an MCP client chooses its own. */
export function handOffText(card: Card, session: Session): string {
  const about = [
    `Session: ${session.name}`,
    session.project && `Project: ${basename(session.project)}`,
    session.subject && `Working on: ${session.subject}`,
  ];
  if (isFinishedTurn(card)) {
    const said = [...about, `Its last message:\n${clipMiddle(card.body, CONTEXT_LENGTH)}`];
    return fill(finishedTurn, { card: card.id, turn: fenced(said.filter(Boolean).join("\n")) });
  }
  const lines = [
    ...about,
    `Question: ${card.title}`,
    ...card.options.map((option, index) => `Option ${index + 1}: ${option}`),
    card.recommendation && `It recommends: ${card.recommendation}`,
    card.body && card.body !== card.title && `In full:\n${clipMiddle(card.body, CONTEXT_LENGTH)}`,
  ];
  return fill(handOff, { card: card.id, question: fenced(lines.filter(Boolean).join("\n")) });
}
