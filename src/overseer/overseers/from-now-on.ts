import { basename } from "node:path";
import type { Watchers } from "../agents/watchers";
import { OverseerError } from "../base/errors";
import { answerText } from "../inbox/answers";
import type { Card } from "../inbox/card";
import type { MemoryAccess } from "../memory/access";
import type { MemoryItems } from "../memory/items";
import { agentOwner, type Owner } from "../memory/owner";
import { ITEM_LENGTH } from "../memory/remember";
import type { Sessions } from "../sessions/sessions";
import { reservedSubjectIn } from "./reserved-subjects";

const QUESTION_TOPICS = ["ask", "turn", "dialog"];

interface Needs {
  sessions: Sessions;
  watchers: Watchers;
  memoryItems: MemoryItems;
  memoryAccess: MemoryAccess;
}

/** "Answer this way from now on": the person's answer becomes a rule for whoever would get the question next time. */
export class FromNowOn {
  constructor(private readonly needs: Needs) {}

  isOffered(card: Card): boolean {
    return "owner" in this.keeperOf(card, "");
  }

  /** Throws, for an answer that cannot be a rule. */
  keep(card: Card): void {
    const answer = card.answer ? answerText(card, card.answer) : "";
    const keeper = this.keeperOf(card, answer);
    if ("whyNot" in keeper)
      throw new OverseerError("refused", `fromNowOn: ${keeper.whyNot} Nothing was sent: answer without it.`);
    const { memoryItems } = this.needs;
    // The question is an agent's text, so it goes in as a quotation.
    const asked = `When asked ${JSON.stringify(card.title)} or the like${card.project ? ` in ${basename(card.project)}` : ""}, the answer is: `;
    const draft = { kind: "rule" as const, source: "person" as const, text: asked + answer, cites: [card.id] };
    const by = { name: "person", reason: "Answer this way from now on." };
    const earlier = memoryItems.inForce(keeper.owner).find(({ text }) => text.startsWith(asked));
    if (earlier) memoryItems.edit(earlier, draft, by);
    else memoryItems.add(keeper.owner, draft, by);
  }

  private keeperOf(card: Card, answer: string): { owner: Owner } | { whyNot: string } {
    const { sessions, watchers, memoryAccess } = this.needs;
    const asker = card.kind === "question" && QUESTION_TOPICS.includes(card.topic) && sessions.find(card.sessionId);
    if (!asker) return { whyNot: "only the answer to an agent's question can become a rule, and never a permission." };
    if (card.parts.length > 0) return { whyNot: "a rule answers one question, and this card has several." };
    const subject = reservedSubjectIn([card.title, card.body.slice(-2000), ...card.options, answer].join("\n"));
    if (subject) return { whyNot: `this is about ${subject}, which you decide each time.` };
    if (answer.length > ITEM_LENGTH) return { whyNot: `a rule is at most ${ITEM_LENGTH} characters.` };
    const watcher = watchers.watcherFor(asker);
    const owner = [watcher && agentOwner(watcher.id), memoryAccess.of(asker)?.own].find(
      (each) => each && memoryAccess.isOn(each),
    );
    return owner ? { owner } : { whyNot: "no memory is switched on that could keep it." };
  }
}
