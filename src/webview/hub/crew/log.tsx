import { call } from "../../link/bridge";
import { type Page, useListing } from "../../link/use-listing";
import { CommandButton } from "../../parts/command-button";
import { Age, actorName, Facts } from "../../parts/facts";
import { Icon, MUTED } from "../../parts/icon";
import { Loaded, LoadMore } from "../../parts/loaded";
import { Section } from "../pieces/section";

const ICONS = { event: "circle-small-filled", note: "note", rule: "law", decision: "milestone" };

export function CrewLog({ crew }: { crew: string }) {
  const log = useListing((page: Page<number>) => call("crews.readLog", { crew, ...page }), ["crew_log"]);
  const write = (
    <CommandButton look="quiet" command={{ name: "overseer.writeCrewLog", argument: { agent: crew } }}>
      Write in it…
    </CommandButton>
  );
  return (
    <Section title="Log" actions={write}>
      <Loaded resource={log}>
        {(entries) => (
          <ul class="hub-rows">
            {entries.map(({ seq, at, author, kind, text }) => (
              <li key={seq}>
                <Icon icon={ICONS[kind]} color={MUTED} />
                <div>
                  <p class="written">{text}</p>
                  <Facts>
                    <span>{actorName(author)}</span>
                    {kind !== "event" && <span>{kind}</span>}
                    <Age at={at} />
                  </Facts>
                </div>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <LoadMore label="Load earlier" onPress={log.loadMore} />
    </Section>
  );
}
