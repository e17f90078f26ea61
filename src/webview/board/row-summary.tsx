import { lookOf, roleOf, VERDICT_LOOKS } from "../../extension/looks";
import { Age, Facts, Project } from "../parts/facts";
import { Icon, MUTED } from "../parts/icon";
import { Pill } from "../parts/pill";
import { capitalised, costText } from "../parts/words";
import type { Row } from "./use-rows";

const ORIGINS = { terminal: "Terminal", task: "Task", managed: "Worker", client: "Editor agent" };

/** What an agent or a session is doing, at a glance. */
export function RowSummary({ row }: { row: Row }) {
  const { agent, session, branch, watcher } = row;
  const standing = agent ?? session;
  if (!standing) return null;
  const look = lookOf(standing);
  const verdict = standing.verdict && VERDICT_LOOKS[standing.verdict];
  return (
    <>
      <Icon {...look} />
      <span class="row-lines">
        <span class="row-head">
          <span class="row-title">
            <strong>{standing.name}</strong> <span>{look.label}</span>{" "}
            {standing.unread && <span class="unread small">Unread</span>}{" "}
            {!agent && session?.subject && <span class="muted one-line row-subject">{session.subject}</span>}
          </span>{" "}
          {verdict && (
            <Pill icon={verdict.icon} color={verdict.color ?? MUTED}>
              {verdict.label}
            </Pill>
          )}{" "}
          <span class="muted small row-age">{session && <Age at={session.stateSince} />}</span>
        </span>
        {statusLinesOf(row).map((line) => (
          <span key={line} class="row-status">
            {line}
          </span>
        ))}
        <span class="small">
          <Facts>
            <span>{agent ? capitalised(roleOf(agent)) : session && ORIGINS[session.origin]}</span>
            <Project path={session?.project ?? null} />
            {branch && (
              <span>
                <Icon icon="git-branch" />
                <span class="visually-hidden">Branch</span> {branch}
              </span>
            )}
            {watcher && (
              <span>{`${!agent && session?.origin === "managed" ? "Works for" : "Watched by"} ${watcher}`}</span>
            )}
            {session?.mark && <span>{session.mark === "mine" ? "Mine" : "Ignored"}</span>}
            <Cost row={row} />
          </Facts>
        </span>
      </span>
    </>
  );
}

/** Its own line or else its last words, and then whatever else explains its state. */
function statusLinesOf({ agent, session }: Row): string[] {
  const { status, detail, verdictDetail, state } = agent ?? session ?? {};
  const lastWords = !agent && (state === "asking" || state === "idle") ? session?.lastMessage : null;
  const waiting = session?.waiting && `A message for it is waiting. ${session.waiting}`;
  const lines = [status ?? (detail ? null : lastWords), detail, session?.runSummary, verdictDetail, waiting];
  return [...new Set(lines)].filter((line): line is string => Boolean(line));
}

function Cost({ row: { agent, session, usage } }: { row: Row }) {
  if (session?.origin === "task" || usage?.turns === 0) return null;
  if (!usage) return <span title="Overseer does not run this session, and is not told its cost.">cost unknown</span>;
  return <span>{`${costText(usage)}${agent && usage.costUsd !== null ? " today" : ""}`}</span>;
}
