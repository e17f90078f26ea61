import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Agent } from "../../link/fleet";
import { Loaded, LoadMore } from "../../parts/loaded";
import { OpenFolds } from "./entry";
import { transcriptRows, useTranscript } from "./transcript-rows";

/** A session's transcript in a box of its own, for a row of another list. */
export function Transcript({ agent: { name, sessionId } }: { agent: Pick<Agent, "name" | "sessionId"> }) {
  const history = useTranscript(sessionId);
  const rows = useMemo(() => transcriptRows(history.value, name), [history.value, name]);
  const [openFolds] = useState(() => new Set<string>());
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: whatever scrolls has to take the keyboard
    <div class="transcript" role="log" aria-label={`Transcript of ${name}`} tabIndex={0}>
      <div>
        <Loaded resource={history}>
          {() => (
            <OpenFolds.Provider value={openFolds}>
              <LoadMore label="Load earlier" onPress={history.loadEarlier} />
              {rows.length === 0 && <p class="muted">Nothing has been sent to it yet.</p>}
              {rows.map(({ key, draw }) => (
                <Fragment key={key}>{draw()}</Fragment>
              ))}
            </OpenFolds.Provider>
          )}
        </Loaded>
      </div>
    </div>
  );
}
