import { useState } from "preact/hooks";
import { Age, Facts } from "../parts/facts";
import { Icon } from "../parts/icon";
import { describeLedgerRow } from "./ledger-wording";
import type { Entry } from "./use-ledger";
import { WantedThis } from "./wanted-this";

const SHOWN_LENGTH = 280;

export function LedgerEntry({ row }: { row: Entry }) {
  const { icon, color, actor, deed, lines } = describeLedgerRow(row);
  return (
    <div class="board-row">
      <Icon icon={icon} color={color} />
      <div class="row-lines">
        <p class="row-title">
          <span>
            <strong>{actor}</strong> {deed}
          </span>{" "}
          <span class="small">
            <Facts>
              {row.cardId && row.sessionName && row.sessionName !== row.actor && <span>from {row.sessionName}</span>}
              <Age at={row.at} />
            </Facts>
          </span>
        </p>
        {lines.map(({ label, text }, index) => (
          <p key={index} class="written">
            {label && <span class="muted">{label}: </span>}
            <Shortened text={text || ""} />
          </p>
        ))}
        {row.cardId && <WantedThis card={row.cardId} isOffered={row.mayBeWanted} />}
      </div>
    </div>
  );
}

function Shortened({ text }: { text: string }) {
  const [isWhole, setIsWhole] = useState(false);
  if (text.length <= SHOWN_LENGTH) return <>{text}</>;
  return (
    <>
      {isWhole ? text : `${text.slice(0, SHOWN_LENGTH).toWellFormed()}…`}{" "}
      <button type="button" class="link-button" onClick={() => setIsWhole(!isWhole)}>
        Show {isWhole ? "less" : "more"}
      </button>
    </>
  );
}
