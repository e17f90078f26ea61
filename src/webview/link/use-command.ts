import { useState } from "preact/hooks";
import type { PanelCommand } from "../../extension/panels/messages";
import { request } from "./bridge";

/** Runs the editor's commands. One can wait on a notification that nobody closes, so it never blocks the next. */
export function useCommand() {
  const [error, setError] = useState<string>();
  function execute(command: PanelCommand): void {
    setError(undefined);
    request({ type: "command", command }).catch(({ message }: Error) => setError(message));
  }
  return { execute, error };
}
