import { insertRow } from "../../src/overseer/store/rows";
import type { Store } from "../../src/overseer/store/store";

/** One turn of 100 tokens, as if an agent had taken it. A cost of null is unknown. */
export function addTurn(store: Store, at: number, agentId: string, costUsd: number | null, more = {}) {
  const tokens = { inputTokens: 90, outputTokens: 10, cachedTokens: 5000 };
  insertRow(store, "usage", { sessionId: "gone", at, agentId, costUsd, isOwn: false, ...tokens, ...more });
}
