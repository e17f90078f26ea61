import type { TranscriptEntry } from "../../../overseer/sessions/transcript";
import { call } from "../../link/bridge";
import type { Page } from "../../link/use-listing";
import { Icon, MUTED } from "../../parts/icon";
import { Markdown } from "../../parts/markdown";
import { counted } from "../../parts/words";
import { Entry, Fold } from "./entry";
import type { History } from "./history";
import type { LogRow } from "./log";
import { useHistory } from "./use-history";

const GIST_LENGTH = 200;
/** An open fold is drawn whole. */
const CALLS_PER_FOLD = 200;
const SENT = { briefing: "Briefing sent", prompt: "Prompt sent" };

export function useTranscript(session: string | null) {
  return useHistory(
    async (page: Page<string>) =>
      session ? call("sessions.transcript", { session, ...page }) : { items: [], next: null },
    ["transcripts"],
    (one, other) => one.at === other.at && one.kind === other.kind && one.text === other.text,
  );
}

/** Oldest first, with each run of tool calls as one row. */
export function transcriptRows(history: History<TranscriptEntry, string> | undefined, name: string): LogRow[] {
  const rows: LogRow[] = [];
  let run: string[] | undefined;
  for (const [index, entry] of [...(history?.items.entries() ?? [])].reverse()) {
    const key = String((history?.newestNumber ?? 0) - index);
    if (entry.kind !== "tool") {
      run = undefined;
      rows.push({ key, draw: () => <Said id={key} entry={entry} name={name} /> });
    } else if (run && run.length < CALLS_PER_FOLD) run.push(entry.text);
    else {
      const calls = [entry.text];
      run = calls;
      rows.push({ key, draw: () => <ToolCalls id={key} calls={calls} /> });
    }
  }
  return rows;
}

export function ToolCalls({ id, calls }: { id: string; calls: string[] }) {
  return (
    <Fold id={id} title={counted(calls.length, "tool call")} gist={calls.at(-1)?.slice(0, GIST_LENGTH) ?? ""}>
      <ol class="tool-calls">
        {calls.map((text, index) => (
          <li key={index}>
            <Icon icon="tools" color={MUTED} />
            <span class="written">{text}</span>
          </li>
        ))}
      </ol>
    </Fold>
  );
}

/** A briefing starts with its point, and a prompt ends with it. */
function gistOf(kind: keyof typeof SENT, text: string): string {
  const lines = text.split("\n").filter((line) => /\p{L}/u.test(line) && !line.startsWith("```"));
  return lines.at(kind === "prompt" ? -1 : 0)?.slice(0, GIST_LENGTH) ?? "";
}

function Said({ id, entry: { kind, at, text }, name }: { id: string; entry: TranscriptEntry; name: string }) {
  if (kind === "briefing" || kind === "prompt")
    return (
      <Fold id={id} title={SENT[kind]} gist={gistOf(kind, text)}>
        <pre>{text}</pre>
      </Fold>
    );
  if (kind === "reply")
    return (
      <Entry icon="hubot" title={name} at={at}>
        <Markdown text={text} />
      </Entry>
    );
  return (
    <Entry icon="info" title="Note, not sent to the model" at={at}>
      <p class="written">{text}</p>
    </Entry>
  );
}
