import type { OutputOf } from "../../overseer/api/operations";
import { Age, Facts } from "../parts/facts";
import { Icon } from "../parts/icon";
import { describeLedgerRow } from "./ledger-wording";
import { WantedThis } from "./wanted-this";

type Row = OutputOf<"ledger.list">["items"][number];

export function LedgerEntry({ row, sessionName }: { row: Row; sessionName: string | undefined }) {
  const { icon, color, actor, deed, lines } = describeLedgerRow(row);
  return (
    <li class="board-row">
      <Icon icon={icon} color={color} />
      <div class="row-lines">
        <p class="row-title">
          <span>
            <strong>{actor}</strong> {deed}
          </span>{" "}
          <Facts>
            {row.cardId && sessionName && sessionName !== row.actor && <span>from {sessionName}</span>}
            <Age at={row.at} />
          </Facts>
        </p>
        {lines.map(({ label, text }, index) => (
          <p key={index} class="written">
            {label && <span class="muted">{label}: </span>}
            {text}
          </p>
        ))}
        {row.cardId && <WantedThis card={row.cardId} isOffered={row.mayBeWanted} />}
      </div>
    </li>
  );
}
