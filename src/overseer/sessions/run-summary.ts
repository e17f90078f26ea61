import { SECOND_MS } from "../base/clock";
import type { Problems, Session } from "./session";

function durationText(durationMs: number): string {
  if (durationMs < 10 * SECOND_MS) return `${(durationMs / SECOND_MS).toFixed(1)} s`;
  const seconds = Math.round(durationMs / SECOND_MS);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function countsText({ errors, warnings }: Problems): string {
  const counted = (count: number, noun: string) => count > 0 && `${count} ${noun}${count === 1 ? "" : "s"}`;
  return [counted(errors, "error"), counted(warnings, "warning")].filter(Boolean).join(", ");
}

/** A task's duration and problems, as every surface words them. It is empty when neither is known. */
export function runSummary({ durationMs, problems }: Pick<Session, "durationMs" | "problems">): string {
  const facts = [durationMs !== null && `Ran for ${durationText(durationMs)}`, problems && countsText(problems)];
  const named = problems?.first.map(({ severity, file, line, message }) => `${file}:${line}: ${severity}: ${message}`);
  return [facts.filter(Boolean).join(" · "), ...(named ?? [])].join("\n");
}
