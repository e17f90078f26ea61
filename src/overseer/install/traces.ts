import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { messageOf, OverseerError } from "../base/errors";
import type { Machine, RunCommand } from "./machine";
import { forgetTrace, type RecordedTrace, readTraces, type Trace, traceSchema } from "./trace-record";
import { ownerOfFile } from "./traced-files";

export interface Removal {
  removed: string[];
  /** These stay on record, so a later run tries them again. */
  kept: { path: string; reason: string }[];
}

type TraceOptions = { home: string } & Pick<Machine, "run">;

/** Exit codes that mean the service was not loaded. */
const NOT_LOADED = { systemd: [5], launchd: [3, 113] };

/** Undoes everything that this home installed outside itself. Safe to run twice. */
export async function removeTraces(options: TraceOptions): Promise<Removal> {
  return undoTraces(options, readTraces(options.home));
}

export async function undoTraces({ home, run }: TraceOptions, traces: RecordedTrace[]): Promise<Removal> {
  const removal: Removal = { removed: [], kept: [] };
  for (const recorded of traces.toReversed().sort(inOrderOfUndoing)) {
    try {
      const trace = traceSchema.safeParse(recorded).data;
      if (!trace) throw keep("This version does not know how to remove it. Update Overseer and try again.");
      if (await undo(trace, run)) removal.removed.push(trace.path);
      forgetTrace(home, trace);
    } catch (error) {
      removal.kept.push({ path: recorded.path, reason: messageOf(error) });
    }
  }
  return removal;
}

/** Folders go after what is in them, deepest first. A service stops last, because it may be this very process. */
function inOrderOfUndoing(one: RecordedTrace, other: RecordedTrace): number {
  const stage = ({ kind }: RecordedTrace) => ["folder", "running-service"].indexOf(kind);
  return stage(one) - stage(other) || (one.kind === "folder" ? other.path.length - one.path.length : 0);
}

/** Says whether it removed the trace's path. Throws the reason when the trace must stay. */
async function undo(trace: Trace, run: RunCommand): Promise<boolean> {
  switch (trace.kind) {
    case "folder": {
      if (!existsSync(trace.path)) return false;
      if (readdirSync(trace.path).length > 0) throw keep("Other files are in it.");
      rmdirSync(trace.path);
      return true;
    }
    case "file": {
      const owner = ownerOfFile(trace.path, trace.digests);
      if (owner === "another") throw keep("It has changed since Overseer wrote it. Delete it if you do not need it.");
      if (owner) rmSync(trace.path);
      return owner !== undefined;
    }
    case "hooks":
      return (await import("./settings-hooks")).removeHooks(trace);
    case "enabled-unit": {
      const wasLinked = lstatSync(trace.path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
      await run("systemctl", ["--user", "disable", trace.name]);
      // That fails with no user session or no unit file, and the link is all that it would remove.
      if (wasLinked) rmSync(trace.path, { force: true });
      return wasLinked;
    }
    case "running-service": {
      const { exitCode, output } = await (trace.manager === "systemd"
        ? run("systemctl", ["--user", "stop", "--no-block", trace.name])
        : run("launchctl", ["bootout", trace.name]));
      if (exitCode === 0 || NOT_LOADED[trace.manager].includes(exitCode)) return false;
      throw keep(`The service may still be running (${output}). Run "overseer daemon stop".`);
    }
  }
}

function keep(reason: string): OverseerError {
  return new OverseerError("refused", reason);
}
