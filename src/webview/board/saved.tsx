import { call } from "../link/bridge";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { SavedCounts } from "./frame";

/** How many interruptions were saved, and how that is counted. */
export function Saved({ agent }: { agent: string | undefined }) {
  const { value, error } = useResource(() => call("board.saved", { agent }), ["saved_interruptions"], useTick());
  return <SavedCounts {...{ agent, value, error }} />;
}
