import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import * as z from "zod/mini";
import type { PanelFocus } from "../../extension/panels/messages";
import { useAgents } from "../link/fleet";
import { useKept } from "../link/use-kept";
import { useSettled } from "../link/use-paced";
import { Empty, Loaded } from "../parts/loaded";
import { useIsWide } from "../parts/use-is-wide";
import { VirtualList } from "../parts/virtual-list";
import { GroupHeading, SessionSearch } from "./frame";
import { LatestEntries, type OfSession } from "./ledger-view";
import { Saved } from "./saved";
import { SessionRow } from "./session-row";
import { type Line, sizeOf, useRows } from "./use-rows";

const NAMES = z.array(z.string());
const keyOf = (line: Line) => (typeof line === "string" ? line : `group ${line.name}`);
const toggled = (names: string[], name: string) =>
  names.includes(name) ? names.filter((each) => each !== name) : [...names, name];

interface OverviewProps {
  agent: string | undefined;
  spotlight: PanelFocus | undefined;
  showLedger(ofSession?: OfSession): void;
}

/** Every agent and session by state, beside what happened last. */
export function Overview({ agent, spotlight, showLedger }: OverviewProps) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const [folded, setFolded] = useKept("board-folded", NAMES, []);
  const [opened, setOpened] = useState<string[]>([]);
  const { outline, lines, isWhole, rowOf, onSight } = useRows({ agent, search }, search ? [] : folded);
  const hasRoomBeside = useIsWide() && agent === undefined;

  const agents = useAgents().value?.items;
  const wantedId = spotlight?.session ?? agents?.find(({ name }) => name === spotlight?.agent)?.id;
  const wanted = useMemo(() => (wantedId ? { key: wantedId } : undefined), [spotlight, wantedId]);
  useLayoutEffect(() => {
    if (!wanted) return;
    setTyped("");
    setFolded(() => []);
    setOpened([wanted.key]);
  }, [wanted]);

  // Within a group, sessions come after agents.
  const lastIds = outline.value?.groups.flatMap((group) => group.ids.slice(-1));
  const hasNoSessions = !search && isWhole && lastIds?.every((id) => rowOf(id)?.agent);
  const savesInterruptions = agent === undefined || agents?.find(({ name }) => name === agent)?.kind === "overseer";
  // The sessions are fetched and drawn first.
  const hasAnswer = Boolean(outline.value ?? outline.error);
  const [isDrawn, setIsDrawn] = useState(false);
  useEffect(() => void (hasAnswer && setIsDrawn(true)), [hasAnswer]);
  const aside = isDrawn && (
    <>
      {hasRoomBeside && <Saved agent={agent} />}
      <LatestEntries agent={agent} showAll={() => showLedger()} />
    </>
  );
  const header = (
    <>
      {!hasRoomBeside && savesInterruptions && <Saved agent={agent} />}
      <SessionSearch value={typed} onChange={setTyped} />
      <Loaded resource={outline}>{() => null}</Loaded>
    </>
  );
  const footer = (
    <>
      {search && lastIds?.length === 0 && (
        <Empty icon="search" title="No session matches">
          The search looks at names, projects, states, first prompts and status lines.
        </Empty>
      )}
      {hasNoSessions && (
        <Empty icon="terminal" title="No sessions yet">
          {agent === undefined
            ? "Start a coding agent in a terminal, or run a task, and it appears here."
            : `The sessions that ${agent} watches, and the workers that it starts, appear here.`}
        </Empty>
      )}
      {!hasRoomBeside && aside}
    </>
  );

  return (
    <div class="board-panes">
      <VirtualList
        label="Sessions"
        items={lines}
        rowHeight={58}
        spotlight={wanted}
        {...{ keyOf, onSight, header, footer }}
      >
        {(line) =>
          typeof line === "string" ? (
            <SessionRow
              row={rowOf(line)}
              isOpen={opened.includes(line)}
              onToggle={() => setOpened(toggled(opened, line))}
              showLedger={showLedger}
            />
          ) : (
            <GroupHeading
              name={line.name}
              count={sizeOf(line)}
              isOpen={search !== "" || !folded.includes(line.name)}
              onToggle={() => setFolded((names) => toggled(names, line.name))}
            />
          )
        }
      </VirtualList>
      {hasRoomBeside && <div class="board-aside">{aside}</div>}
    </div>
  );
}
