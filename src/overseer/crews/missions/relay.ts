import type { Crew } from "../crew";
import type { MissionNeeds } from "./needs";

/** Tells the lead of the person's no. Their words come as a message of theirs, and so enter the memory. */
export function relay({ agents, messages, crews }: MissionNeeds, crew: Crew, news: string, words: string | null): void {
  crews.tell(crew.id, `${news} ${words ? "Their message says what to change." : "`ask` them what to change."}`);
  if (words) messages.fromPerson(agents.ensureSession(agents.get(crew.id)).id, words);
}
