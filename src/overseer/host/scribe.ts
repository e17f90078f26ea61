import { Conversations } from "../scribe/conversation";
import { Passes } from "../scribe/passes";
import { SCRIBE, ScribeRecords } from "../scribe/records";
import { Scribes } from "../scribe/scribes";
import type { Worker } from "../workers/worker";

type NeedsOf<Class extends new (needs: never) => unknown> = ConstructorParameters<Class>[0];
type Needs = Omit<
  NeedsOf<typeof Conversations> & NeedsOf<typeof Passes> & NeedsOf<typeof Scribes>,
  "scribeRecords" | "conversations" | "passes"
>;

export function wireScribe(needs: Needs) {
  const scribeRecords = new ScribeRecords(needs.store);
  const conversations = new Conversations({ ...needs, scribeRecords });
  const passes = new Passes({ ...needs, scribeRecords, conversations });
  return {
    ...{ scribeRecords, passes },
    scribes: new Scribes({ ...needs, scribeRecords, passes }),
    onSaid: conversations.note.bind(conversations),
    // A scribe that read its own words would never run out of reading.
    noteLearned({ parent, purpose }: Worker, text: string) {
      if (purpose !== SCRIBE) conversations.note(parent, { speaker: "other", text, context: "What a worker learned" });
    },
  };
}
