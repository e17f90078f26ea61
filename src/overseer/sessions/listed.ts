import { DAY_MS } from "../base/clock";

const HAS_UNCOLLECTED_ANSWER =
  "origin = 'client' AND id IN (SELECT session_id FROM deliveries WHERE status = 'queued')";

// A scribe's passes would fill the list.
const IS_EARLIER_WORKER = `origin = 'managed' AND state = 'ended'
  AND seq NOT IN (SELECT max(seq) FROM sessions WHERE origin = 'managed' GROUP BY name)`;

/** The sessions, other than standing agents', that are live or ended in the last day. It binds the time. */
export const IS_LISTED = `agent IS NULL AND (state <> 'ended' OR updated_at > ? - ${DAY_MS} OR ${HAS_UNCOLLECTED_ANSWER})
  AND NOT (${IS_EARLIER_WORKER})`;
