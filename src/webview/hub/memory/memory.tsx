import "./memory.css";
import * as z from "zod/mini";
import type { InputOf } from "../../../overseer/api/operations";
import { Button } from "../../kit/controls";
import { TextBox } from "../../kit/fields";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { useResource } from "../../link/use-resource";
import { Empty, Loaded } from "../../parts/loaded";
import { ErrorNotice } from "../../parts/notice";
import { Section } from "../pieces/section";
import { MemoryHealth } from "./health";
import { MemoryItem } from "./item";
import { MemorySettings } from "./memory-settings";
import { YourWords } from "./words";

type Which = InputOf<"memory.read">;

const TOPICS = ["memory_items", "memory_words", "memory_progress", "memory-receipts", "agents", "settings"];
const HEADINGS = {
  rule: "Rules",
  decision: "Decisions in force",
  lesson: "Lessons",
  standing: "Where things stand",
  fact: "Facts",
};

export const useMemory = (of: Which) => useResource(() => call("memory.read", of), TOPICS);

/** All that is remembered for an agent or a project. */
export function Memory({ of }: { of: Which }) {
  const memory = useMemory(of);
  return (
    <div class="page-body padded memory">
      <Loaded resource={memory}>
        {({ items, words, past, health }) => (
          <>
            <div class="stack">
              {" "}
              <NewRule of={of} />
              <MemoryHealth health={health} />
            </div>
            {items.length + words.length === 0 && (
              <Empty icon="bookmark" title="Nothing is remembered yet">
                Give a rule once, here or in a conversation. It comes back after every compaction and restart.
              </Empty>
            )}
            {Object.entries(HEADINGS).map(([kind, heading]) => {
              const ofKind = items.filter((item) => item.kind === kind);
              return (
                ofKind.length > 0 && (
                  <Section key={kind} title={heading}>
                    <ul>
                      {ofKind.map((item) => (
                        <MemoryItem key={item.id} item={item} />
                      ))}
                    </ul>
                  </Section>
                )
              );
            })}
            {words.length > 0 && <YourWords words={words} />}
            {past.length > 0 && (
              <details>
                <summary>Retired and merged</summary>
                <ul>
                  {past.map((item) => (
                    <MemoryItem key={item.id} item={item} />
                  ))}
                </ul>
              </details>
            )}
            {of.agent && <MemorySettings agent={of.agent} isOn={health.isOn} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function NewRule({ of }: { of: Which }) {
  const [text, updateText] = useKept(`rule:${of.agent ?? of.project}`, z.string(), "");
  const { run, error } = useAction();
  async function save() {
    await call("memory.write", { ...of, text, kind: "rule" });
    updateText((current) => (current === text ? "" : current));
  }
  const add = () => text.trim() && run(save);
  return (
    <>
      <div class="compose">
        <TextBox
          label="New rule"
          placeholder="A rule to keep"
          value={text}
          onChange={(typed) => updateText(() => typed)}
          onSubmit={add}
        />
        <Button look="secondary" isDisabled={!text.trim()} onPress={add}>
          Add rule
        </Button>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}
