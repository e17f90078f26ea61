import { amountText, dayText, isPartlyUnknown, sumOf, type Unit, type Used, usedText } from "./measures";

/** A limit further above the highest day than this would flatten the bars, so it is only named. */
const MOST_HEADROOM = 5;
const LABELLED_DAYS = 7;

interface ChartProps {
  title: string;
  days: number[];
  used: Used[];
  unit: Unit;
  limit?: { name: string; amount: number };
}

/** A bar for each day against a daily limit. The same figures are in a table, for those who cannot see the bars. */
export function DayChart({ title, days, used, unit, limit }: ChartProps) {
  const peak = Math.max(...used.map((day) => day[unit]));
  const line = limit && (peak === 0 || limit.amount <= peak * MOST_HEADROOM) ? limit : undefined;
  const top = Math.max(peak, line?.amount ?? 0) || 1;
  const percent = (amount: number) => `${(100 * amount) / top}%`;
  const isReached = (day: Used) => limit !== undefined && day[unit] >= limit.amount;
  const isLabelled = (index: number) => days.length <= LABELLED_DAYS || (days.length - 1 - index) % LABELLED_DAYS === 0;
  const rows = used.map((day, index) => ({
    day,
    index,
    name: index === days.length - 1 ? "Today" : dayText(days[index] ?? 0),
  }));

  return (
    <figure class="day-chart">
      <figcaption class="meter-words">
        <strong>{title}</strong>{" "}
        <span class="muted">
          In {days.length} days: {usedText(sumOf(used), unit)}
        </span>
      </figcaption>
      <div class="chart-plot small" data-dense={days.length > LABELLED_DAYS} aria-hidden="true">
        {line && <div class="chart-limit" style={{ bottom: percent(line.amount) }} />}
        {rows.map(({ day, index, name }) => (
          <div key={name} class="chart-day" title={`${name}: ${usedText(day, unit)}`}>
            <span class="chart-value" data-peak={index === used.findLastIndex((each) => each[unit] === peak)}>
              {day[unit] > 0 && amountText(day[unit], unit)}
            </span>
            {isPartlyUnknown(day, unit) && <div class="chart-unknown">?</div>}
            {day[unit] > 0 && (
              <div class="chart-bar" data-reached={isReached(day)} style={{ height: percent(day[unit]) }} />
            )}
            {isLabelled(index) && <span class="chart-label muted">{name}</span>}
          </div>
        ))}
      </div>
      <p class="muted small chart-key">
        {limit && (
          <span>
            {line && <span class="chart-limit" />} {limit.name}: {amountText(limit.amount, unit)} a day
            {!line && ", far above these bars"}
          </span>
        )}
        {used.some((day) => isPartlyUnknown(day, unit)) && (
          <span>
            <span class="chart-unknown">?</span> turns whose backend reported no cost
          </span>
        )}
      </p>
      <details class="small">
        <summary class="muted">Show as a table</summary>
        <table aria-label={title}>
          <thead>
            <tr>
              {["Day", "Cost", "Tokens", "Turns"].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.toReversed().map(({ day, name }) => (
              <tr key={name}>
                <th scope="row">{isReached(day) ? `${name} (limit reached)` : name}</th>
                <td>{usedText(day, "dollars")}</td>
                <td>{usedText(day, "tokens")}</td>
                <td>{usedText(day, "turns")}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </figure>
  );
}
