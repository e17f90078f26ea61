import "./timeline.css";
import { useState } from "preact/hooks";
import { nearTime } from "../../extension/looks";
import type { PanelFocus } from "../../extension/panels/messages";
import type { OutputOf } from "../../overseer/api/operations";
import { Segments } from "../kit/filters";
import { call } from "../link/bridge";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { Project } from "../parts/facts";
import { Empty, Loaded } from "../parts/loaded";
import { VirtualList } from "../parts/virtual-list";
import type { OfSession } from "./ledger-view";

type Period = OutputOf<"board.timeline">;
type Lane = Period["lanes"][number];

const PERIODS = [
  { value: "1", label: "1 hour" },
  { value: "8", label: "8 hours" },
  { value: "24", label: "Day" },
  { value: "168", label: "Week" },
];
const ACTIVITIES = [
  { activity: "working", verb: "worked" },
  { activity: "waiting", verb: "waited" },
  { activity: "trouble", verb: "held up" },
] as const;
const VERBS = Object.fromEntries(ACTIVITIES.map(({ activity, verb }) => [activity, verb]));
const TICKS = [0, 0.25, 0.5, 0.75];

function lengthText(lengthMs: number): string {
  const minutes = Math.round(lengthMs / 60_000);
  if (lengthMs < 59_500) return `${Math.ceil(lengthMs / 1000)}s`;
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

interface TimelineProps {
  agent: string | undefined;
  showRow(focus: PanelFocus): void;
  showLedger(ofSession: OfSession): void;
}

/** Who worked and who waited. Each lane says in words what its bars show. */
export function Timeline({ agent, showRow, showLedger }: TimelineProps) {
  const [hours, setHours] = useState("1");
  const fetch = () => call("board.timeline", { agent, hours: Number(hours) });
  const timeline = useResource(fetch, ["sessions", "agents"], `${hours} ${useTick()}`);
  const record = timeline.value;
  // One that has ended may have left the overview.
  const open = ({ sessionId, agentId, name, hasEnded }: Lane) =>
    hasEnded ? showLedger({ id: sessionId, name }) : showRow({ session: agentId ?? sessionId });
  return (
    <>
      <div class="toolbar timeline-toolbar">
        <Segments label="Period" options={PERIODS} value={hours} onChange={setHours} />
        <ul class="timeline-legend" aria-label="In all">
          {ACTIVITIES.map(({ activity, verb }) => (
            <li key={activity}>
              <span class="stretch" data-activity={activity} /> {verb}{" "}
              <strong>{record && lengthText(record.totalsMs[activity])}</strong>
            </li>
          ))}
        </ul>
      </div>
      <VirtualList
        label="Timeline"
        items={record?.lanes ?? []}
        keyOf={({ sessionId }) => sessionId}
        rowHeight={46}
        header={<Loaded resource={timeline}>{(value) => value.lanes.length > 0 && <Axis {...value} />}</Loaded>}
        footer={record && <Limits {...record} />}
      >
        {(lane) => record && <LaneRow lane={lane} record={record} onPress={() => open(lane)} />}
      </VirtualList>
    </>
  );
}

function Axis({ from, to }: Period) {
  return (
    <div class="lane muted small" aria-hidden="true">
      <div class="timeline-axis">
        {TICKS.map((part) => (
          <span key={part}>{nearTime(from + (to - from) * part)}</span>
        ))}
        <span>Now</span>
      </div>
    </div>
  );
}

function LaneRow({ lane, record: { from, to }, onPress }: { lane: Lane; record: Period; onPress(): void }) {
  const percent = (lengthMs: number) => `${(100 * lengthMs) / (to - from)}%`;
  const totals = ACTIVITIES.filter(({ activity }) => lane.totalsMs[activity] > 0);
  return (
    <button type="button" class="lane board-row" data-row-focus onClick={onPress}>
      <span class="lane-name">
        <span class="one-line">
          <strong>{lane.name}</strong>{" "}
          <span class="muted small">
            <Project path={lane.project} />
          </span>
        </span>{" "}
        <span class="muted small">
          {totals.map(({ activity, verb }) => `${verb} ${lengthText(lane.totalsMs[activity])}`).join(", ")}
        </span>
      </span>
      <span class="lane-track" aria-hidden="true">
        {lane.stretches.map(({ activity, start, end }) => (
          <span
            key={`${activity} ${start}`}
            class="stretch"
            data-activity={activity}
            title={`${lane.name} ${activity === "trouble" ? "was " : ""}${VERBS[activity]} from ${nearTime(start)} to ${nearTime(end)}`}
            style={{ right: percent(to - end), width: percent(end - start) }}
          />
        ))}
      </span>
    </button>
  );
}

function Limits({ lanes, lanesLeftOut, keptSince }: Period) {
  if (lanes.length === 0) {
    return (
      <Empty icon="graph-left" title="Nobody worked or waited in this time">
        Each session that works, waits for an answer or is held up gets a lane here.
      </Empty>
    );
  }
  return (
    <p class="muted small timeline-limits">
      Those that waited longest come first. A gap is time spent idle.
      {lanesLeftOut > 0 && ` ${lanesLeftOut.toLocaleString("en")} more are left out, and counted in the totals.`}
      {keptSince !== null && ` The record starts at ${nearTime(keptSince)}.`}
    </p>
  );
}
