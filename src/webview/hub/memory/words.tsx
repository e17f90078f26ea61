import type { Words } from "../../../overseer/memory/words";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { Age, Facts } from "../../parts/facts";
import { ErrorNotice } from "../../parts/notice";
import { Section } from "../pieces/section";

/** The person's messages that go with the whole memory. */
export function YourWords({ words }: { words: Words[] }) {
  const { run, error } = useAction();
  return (
    <Section title="Your words">
      <ErrorNotice error={error} />
      <ul>
        {words.map(({ seq, text, at, answers, isFounding }) => (
          <li key={seq} class="memory-item">
            <div>
              <p class="written">{text}</p>
              <Facts>
                {isFounding && <span>Founding instruction</span>}
                {answers && <span>Answering “{answers}”</span>}
                <Age at={at} />
              </Facts>
            </div>
            {!isFounding && (
              <Button look="quiet" onPress={() => run(() => call("memory.retireWords", { words: seq }))}>
                Stop repeating
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
