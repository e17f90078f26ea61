import { type Clock, HOUR_MS } from "../../base/clock";
import { codeOf } from "../../base/errors";
import { fenced, fill } from "../../base/text";
import type { Cards } from "../../inbox/cards";
import { KEEPER, type Ledger } from "../../ledger/ledger";
import { comparable } from "../../memory/quotes";
import type { Store } from "../../store/store";
import type { Crews } from "../crews";
import type { CrewTasks } from "../tasks";
import findingsPrompt from "./prompts/findings.md";
import type { Finding, ReviewRecords, Round } from "./records";

const DUE_MS = 2 * HOUR_MS;
const MISSED = "review-missed";

interface Needs {
  store: Store;
  clock: Clock;
  ledger: Ledger;
  cards: Cards;
  crews: Crews;
  crewTasks: CrewTasks;
  reviewRecords: ReviewRecords;
}

const topicOf = ({ topic }: Finding) => comparable(topic.replace(/[\p{P}\p{S}]/gu, " "));

/** How a round ends, and who is told. An overseer's findings are tasks too, kept under its id as a lead's are. */
export class Outcomes {
  constructor(private readonly needs: Needs) {}

  finish(round: Round, summary: string): void {
    const { store, clock, ledger, cards, crews, reviewRecords } = this.needs;
    const { agentId, lens } = round;
    const earlier = reviewRecords.of(agentId).flatMap(({ id, findings }) => (id === round.id ? [] : findings));
    store.transaction(() => {
      const findings = round.findings.map((finding) => {
        const repeats = earlier.filter((each) => topicOf(each) === topicOf(finding));
        const [task, wasTold] = [this.taskFor(round, finding, repeats), this.tellOfRepeat(round, finding, repeats)];
        return { ...finding, task, wasTold, evidence: task ? undefined : finding.evidence };
      });
      reviewRecords.update(round, { status: "done", summary, findings, endedAt: clock.now() });
      const count = `${findings.length} ${findings.length === 1 ? "finding" : "findings"}`;
      const told = `Reviewed ${crews.nameOf({ id: agentId })} through the lens ${lens}: ${count}`;
      ledger.record({ actor: KEEPER, action: "review.done", summary: told, reason: round.reason });
      cards.withdraw(cards.findOpen(MISSED, agentId), "A later review ran.");
      const lines = round.findings.flatMap(({ title, evidence }, index) => {
        const task = findings[index]?.task;
        return task ? `${task}: ${title}\n${evidence}` : [];
      });
      if (lines.length > 0) crews.tell(agentId, fill(findingsPrompt, { lens, findings: fenced(lines.join("\n\n")) }));
      else if (round.askedBy === "agent") crews.tell(agentId, `The review that you asked for is over: ${count}.`);
    });
  }

  /** `isNews` is false for what the person did themselves, such as pausing everything. */
  miss(round: Round, status: "failed" | "skipped", reason: string, { isNews = true } = {}): void {
    const { store, clock, ledger, cards, crews, reviewRecords } = this.needs;
    const { agentId, askedBy } = round;
    const title = `The review of ${crews.nameOf({ id: agentId })} ${status === "failed" ? "did not finish" : "was skipped"}`;
    store.transaction(() => {
      reviewRecords.update(round, { status, reason, endedAt: clock.now() });
      ledger.record({ actor: KEEPER, action: `review.${status}`, summary: title, reason });
      if (!isNews) return;
      cards.raise({ kind: "report", topic: MISSED, key: agentId, source: KEEPER, title, body: reason });
      const told = "The review that you asked for did not happen. Do not review yourself in its place.";
      if (askedBy === "agent") crews.tell(agentId, `${told}\n${fenced(reason)}`);
    });
  }

  /** A repeat shares the task that is still open. Undefined when there is no room for another. */
  private taskFor({ agentId }: Round, { title, evidence }: Finding, repeats: Finding[]): string | undefined {
    const { clock, crewTasks } = this.needs;
    const [open] = repeats.flatMap(({ task = null }) => crewTasks.where("id = ? AND status = 'open'", [task]));
    try {
      const draft = { title: `Review finding: ${title}`, detail: evidence, dueAt: clock.now() + DUE_MS };
      return (open ?? crewTasks.add(agentId, { kind: "finding", ...draft }, KEEPER)).id;
    } catch (error) {
      if (codeOf(error) === "refused") return undefined;
      throw error;
    }
  }

  /** Returns whether the person has heard of this topic, now or before. */
  private tellOfRepeat({ agentId, lens }: Round, finding: Finding, repeats: Finding[]): boolean {
    const { cards, crews } = this.needs;
    if (repeats.some(({ wasTold }) => wasTold)) return true;
    const before = repeats.find(({ isAboutLead }) => isAboutLead);
    if (!finding.isAboutLead || !before) return false;
    cards.raise({
      ...{ kind: "alert", topic: "review-repeat", key: `${agentId} ${topicOf(finding)}`, source: KEEPER },
      title: `Reviews keep finding the same fault in ${crews.nameOf({ id: agentId })}: ${finding.topic}`,
      body: `Now, through the lens ${lens}: ${finding.title}\n\n${finding.evidence}\n\nBefore: ${before.title}`,
    });
    return true;
  }
}
