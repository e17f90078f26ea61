// First, so that the styles come in the same order as the page's own.
import "../page.css";
import type { OutputOf } from "../../overseer/api/operations";
import { BoardHeader, GroupHeading, RowButton, SavedCounts, SessionSearch } from "../board/frame";
import { useIsWide } from "../parts/use-is-wide";
import { FirstRows, showFirstScreen } from "./show";

const LEAST_ROW_HEIGHT = 46;

function FirstBoard({ board }: { board: OutputOf<"board.top"> }) {
  const isWide = useIsWide();
  const rows = board.groups.flatMap(({ name, count, ids }) =>
    count === 0
      ? []
      : [
          <GroupHeading key={name} name={name} count={count} isOpen />,
          ...ids.map((id) => <RowButton key={id} row={board.rows.find((row) => row.id === id)} />),
        ],
  );
  const header = (
    <>
      {!isWide && <SavedCounts />}
      <SessionSearch />
    </>
  );
  return (
    <main class="board">
      <BoardHeader shown="Overview" />
      <div class="board-panes">
        <FirstRows header={header} rows={rows} leastRowHeight={LEAST_ROW_HEIGHT} />
        {isWide && <div class="board-aside" />}
      </div>
    </main>
  );
}

showFirstScreen(({ board }) => board && <FirstBoard board={board} />);
