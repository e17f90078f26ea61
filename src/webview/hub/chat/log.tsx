import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Resource } from "../../link/use-resource";
import { Loaded, LoadMore } from "../../parts/loaded";
import { VirtualList } from "../../parts/virtual-list";
import { OpenFolds } from "./entry";

const NEAR_END_PX = 40;

export interface LogRow {
  key: string;
  draw(): ComponentChildren;
}

interface LogProps {
  history: Resource<unknown> & { loadEarlier: (() => void) | undefined };
  /** Oldest first. */
  rows: LogRow[];
  empty: ComponentChildren;
}

/** A conversation, which starts at its end and follows it. */
export function Log({ history, rows, empty }: LogProps) {
  const [openFolds] = useState(() => new Set<string>());
  const log = useStayAtEnd();
  const header = (
    <Loaded resource={history}>
      {() =>
        rows.length === 0 && !history.loadEarlier ? (
          empty
        ) : (
          <LoadMore label="Load earlier" onPress={history.loadEarlier} />
        )
      }
    </Loaded>
  );
  return (
    // Rows come and go as it scrolls, and a screen reader would read each out.
    <div ref={log} class="chat-log" role="log" aria-label="Conversation" aria-live="off">
      <OpenFolds.Provider value={openFolds}>
        <VirtualList label="Messages" items={rows} keyOf={({ key }) => key} rowHeight={64} followsEnd header={header}>
          {(row) => row.draw()}
        </VirtualList>
      </OpenFolds.Provider>
    </div>
  );
}

/** A pinned card or a growing message box makes the log lower, which would otherwise hide its last lines. */
function useStayAtEnd() {
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = log.current?.firstElementChild;
    if (!scroller) return undefined;
    let height = scroller.clientHeight;
    const observer = new ResizeObserver(() => {
      if (scroller.scrollHeight - scroller.scrollTop - height < NEAR_END_PX) scroller.scrollTop = scroller.scrollHeight;
      height = scroller.clientHeight;
    });
    observer.observe(scroller);
    return () => observer.disconnect();
  }, []);
  return log;
}
