// First, so that the styles come in the same order as the page's own.
import "../page.css";
import { AwayLine } from "../inbox/away-line";
import { CardHeading, CardRow, ROW_HEIGHT } from "../inbox/card-row";
import { FooterLine, InboxHeader } from "../inbox/frame";
import { HasKeys } from "../inbox/key-cap";
import { FirstRows, showFirstScreen } from "./show";

showFirstScreen(({ inbox, away }) => {
  if (!inbox?.items.length) return null;
  const rows = inbox.sections.flatMap(({ name, count, cards }) =>
    cards.length === 0
      ? []
      : [
          <CardHeading key={name} name={name} count={count} />,
          ...cards.map((id) => <CardRow key={id} card={inbox.items.find((card) => card.id === id)} />),
        ],
  );
  const count = inbox.sections.reduce((sum, each) => sum + each.count, 0);
  return (
    <HasKeys.Provider value={true}>
      <main class="inbox">
        <InboxHeader view="open" count={count} snoozedCount={inbox.snoozed} />
        {away?.summary && <AwayLine summary={away.summary} />}
        <div class="inbox-body">
          <div class="inbox-split">
            <FirstRows rows={rows} leastRowHeight={ROW_HEIGHT} />
          </div>
        </div>
        <FooterLine />
      </main>
    </HasKeys.Provider>
  );
});
