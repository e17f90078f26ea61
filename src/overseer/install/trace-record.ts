import { join } from "node:path";
import { z } from "zod";
import { messageOf, OverseerError } from "../base/errors";
import { readJsonFile, replaceFile } from "./files";

const path = z.string().min(1);

/** Everything that we can leave outside the home. A new kind is added here, and given its undoing in traces.ts. */
export const traceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("folder"), path }),
  /** `digests` has the content before a rewrite as well as after, since a crash may leave either. */
  z.object({ kind: z.literal("file"), path, digests: z.array(z.string()) }),
  /** Hooks that run `command`, in a settings file of the person's. `created` has the keys that we added, and "" for the file. */
  z.object({ kind: z.literal("hooks"), path, command: z.string(), created: z.array(z.string()) }),
  /** `path` is the link that makes systemd start the unit at login. */
  z.object({ kind: z.literal("enabled-unit"), path, name: z.string() }),
  /** `path` is the file that defines the service. */
  z.object({ kind: z.literal("running-service"), path, name: z.string(), manager: z.enum(["systemd", "launchd"]) }),
]);
export type Trace = z.infer<typeof traceSchema>;

// Loose, so that what a later version recorded is carried along whole.
const recordSchema = z.looseObject({ traces: z.array(z.looseObject({ kind: z.string(), path })) });
export type RecordedTrace = { kind: string; path: string };

const recordPath = (home: string) => join(home, "traces.json");

/** Oldest first. */
export function readTraces(home: string): RecordedTrace[] {
  return readRecord(home).traces;
}

/** Call this before making the thing, so that no crash leaves something that we do not know of. */
export function recordTrace(home: string, trace: Trace): void {
  changeTraces(home, (traces) =>
    traces.some((other) => isSameTrace(other, trace))
      ? traces.map((other) => (isSameTrace(other, trace) ? trace : other))
      : [...traces, trace],
  );
}

export function forgetTrace(home: string, trace: RecordedTrace): void {
  changeTraces(home, (traces) => traces.filter((other) => !isSameTrace(other, trace)));
}

export function isSameTrace(one: RecordedTrace, other: RecordedTrace): boolean {
  return one.kind === other.kind && one.path === other.path;
}

function changeTraces(home: string, change: (traces: RecordedTrace[]) => RecordedTrace[]): void {
  const record = readRecord(home);
  replaceFile(recordPath(home), `${JSON.stringify({ ...record, traces: change(record.traces) }, null, 2)}\n`, 0o600);
}

function readRecord(home: string) {
  try {
    return recordSchema.default({ traces: [] }).parse(readJsonFile(recordPath(home)));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new OverseerError(
      "storage",
      `${recordPath(home)} cannot be read (${reason}). It lists what Overseer installed, and was left as it is. ` +
        "Repair it, or remove what it lists by hand and then delete it.",
      { cause: error },
    );
  }
}
