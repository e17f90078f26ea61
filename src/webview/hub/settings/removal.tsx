import type { Agent } from "../../link/fleet";
import { CommandButton } from "../../parts/command-button";

export function Removal({ agent: { id, name, scope, condition } }: { agent: Agent }) {
  const argument = { agent: id };
  const isGlobal = scope === "global";
  return (
    <>
      <p class="muted">
        Archiving switches it off and keeps everything.{" "}
        {isGlobal ? "The global overseer cannot be deleted." : "Deleting it also removes what you wrote for it."}
      </p>
      <div class="row">
        <CommandButton
          look="secondary"
          isDisabled={condition === "archived"}
          command={{ name: "overseer.archiveAgent", argument }}
        >
          Archive
        </CommandButton>
        {!isGlobal && (
          <CommandButton look="secondary" command={{ name: "overseer.deleteAgent", argument }}>
            Delete {name}…
          </CommandButton>
        )}
      </div>
    </>
  );
}
