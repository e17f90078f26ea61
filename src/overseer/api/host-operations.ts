import { z } from "zod";
import { OverseerError } from "../base/errors";
import { nothing } from "../base/fields";
import { EVERYONE, operation, PERSON } from "../base/operation";
import { VERSION } from "../base/version";
import type { Windows } from "../windows/windows";

const hostKind = z.enum(["window", "daemon"]);

interface HostFacts {
  home: string;
  url: string;
  kind: z.infer<typeof hostKind>;
  windows: Windows;
  storageRefusal(): string | undefined;
  /** Stops the host once the present call has been answered. */
  requestStop(): void;
}

export function hostOperations({ home, url, kind, windows, storageRefusal, requestStop }: HostFacts) {
  return {
    "host.status": operation({
      description:
        "Says which process is the host, who the caller is to it, and any `storageRefusal` from a full disk.",
      callers: EVERYONE,
      input: nothing,
      output: z.object({
        home: z.string(),
        url: z.string(),
        pid: z.int(),
        kind: hostKind,
        version: z.string(),
        windows: z.int(),
        caller: z.string(),
        storageRefusal: z.string().nullable().describe("Why the last write was refused, until one succeeds."),
      }),
      handle: (_input, caller) => ({
        home,
        url,
        kind,
        pid: process.pid,
        version: VERSION,
        windows: windows.reports().length,
        caller: caller.name,
        storageRefusal: storageRefusal() ?? null,
      }),
    }),

    "host.stop": operation({
      description: "Stops the daemon, after which an open window takes over.",
      callers: PERSON,
      input: nothing,
      output: z.object({ pid: z.int() }),
      handle() {
        if (kind !== "daemon")
          throw new OverseerError(
            "refused",
            "The host is an editor window, not a daemon. Close the window to stop it.",
          );
        requestStop();
        return { pid: process.pid };
      },
    }),
  };
}
