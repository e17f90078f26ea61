import { nearTime } from "../../../extension/looks";
import type { OutputOf } from "../../../overseer/api/operations";
import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { Notice } from "../../parts/notice";
import { capitalised } from "../../parts/words";
import { TextSetting, Toggle } from "../form/setting";
import { ActionButton } from "../pieces/action-button";
import { AddCheckIn } from "./add-check-in";
import type { SectionProps } from "./agent-form";

type CheckIn = OutputOf<"checkIns.list">["items"][number];

const TOPICS = "wakes extra_check_ins check_in_states interrupts agents settings spend_pauses sessions".split(" ");
const SET_BY = { fleet: "The fleet", settings: "You", pace: "The overseer", extra: "You, as an extra" };

/** An overseer's check-ins as they are really scheduled, and the settings that they follow from. */
export function CheckIns({ agent: { id: agent, switchedOn }, form, fleet }: SectionProps) {
  const schedule = useResource(() => call("checkIns.list", { agent }), TOPICS);
  const box = (name: "heartbeatMinutes" | "reviewMinutes" | "interruptBudget", label: string, help: string) => (
    <TextSetting {...{ form, name, label, help }} placeholder={String(fleet[name])} />
  );
  return (
    <Loaded resource={schedule}>
      {({ items, warnings, cost, skipsWhenQuiet, interrupts }) => (
        <>
          {warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
          <table class="hub-table">
            <thead class="muted">
              <tr>
                <th>Check-in</th>
                <th>Next</th>
                <th colSpan={2}>Set by</th>
              </tr>
            </thead>
            <tbody>
              {items.map((each) => (
                <Row key={each.id} agent={agent} checkIn={each} />
              ))}
            </tbody>
          </table>
          <p>{cost}</p>
          <div class="row">
            <ActionButton look="secondary" isDisabled={!switchedOn} action={() => call("checkIns.now", { agent })}>
              Check in now
            </ActionButton>
            <AddCheckIn agent={agent} />
          </div>
          <div class="setting-columns">
            {box("heartbeatMinutes", "Heartbeat, in minutes", "A look around. 0 is never.")}
            {box("reviewMinutes", "Review, in minutes", "A wider look. 0 is never.")}
            {box("interruptBudget", "Notifications a day", `Today: ${interrupts.usedToday} of ${interrupts.perDay}`)}
          </div>
          <Toggle
            label="Skip a check-in when nothing has happened"
            isOn={skipsWhenQuiet}
            set={(skipQuietCheckIns) => call("agents.set", { agent, skipQuietCheckIns })}
          />
        </>
      )}
    </Loaded>
  );
}

function Row({ agent, checkIn: { id, kind, cadence, nextAt, setBy } }: { agent: string; checkIn: CheckIn }) {
  return (
    <tr>
      <th scope="row">
        {capitalised(kind)}, {cadence}
      </th>
      <td>{nextAt === null ? "Not scheduled" : nextAt <= Date.now() ? "Overdue" : nearTime(nextAt)}</td>
      <td class="muted">{SET_BY[setBy]}</td>
      <td>
        {setBy === "extra" && (
          <ActionButton look="quiet" action={() => call("checkIns.remove", { agent, checkIn: id })}>
            Remove
          </ActionButton>
        )}
      </td>
    </tr>
  );
}
