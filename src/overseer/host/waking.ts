import type { Changes } from "../api/changes";
import type { Keeper } from "../schedules/keeper";
import type { OpenStore } from "../store/open-store";

/** Runs the keeper on each change that may give it work. Returns the function that ends that. */
export function wakeOnChanges(keeper: Keeper, store: OpenStore, changes: Changes): () => void {
  let hasSaved = false;
  const stopNoting = store.onChange(() => {
    hasSaved = true;
  });
  const stopWaking = changes.listen((topics) => {
    // A disk that saves nothing saves no backoff either, so each failed attempt would set off the next at once.
    // A pause holds even when it cannot be saved.
    const isStuck = store.refusal !== undefined && !hasSaved;
    const isNews = isStuck ? topics.has("settings") : topics.size > Number(topics.has("transcripts"));
    hasSaved = false;
    if (isNews) void keeper.run();
  });
  return () => {
    stopWaking();
    stopNoting();
  };
}
