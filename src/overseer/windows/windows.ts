import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { id, path, pid } from "../base/fields";
import { LIMITS } from "../base/limits";

export const windowReport = z.strictObject({
  window: id,
  focused: z.boolean(),
  trusted: z.boolean(),
  /** The person has switched notifications off in its settings. */
  silenced: z.boolean().optional(),
  /** The folders of its workspace. */
  folders: z.array(path).max(1000).optional(),
  /** A terminal is known by the pid of its shell, which outlives a reload. */
  terminals: z.array(pid).max(LIMITS.terminals),
  lookingAt: pid.nullable(),
});
export type WindowReport = z.infer<typeof windowReport>;

/** The person prompted an agent in this terminal, so they were looking at it then. */
export interface Prompted {
  terminal: number;
  at: number;
}

/** Whether agents may run. It is `unknown` until a window has reported, as just after a reload. */
export type Trust = "trusted" | "untrusted" | "unknown";

interface Window {
  report?: WindowReport;
  tellPrompted(prompted: Prompted): void;
}

/** The editor windows that are connected now. Nothing here is stored: each window reports again to a new host. */
export class Windows {
  private readonly connected = new Map<string, Window>();

  constructor(private readonly onChange: () => void) {}

  /** Returns the function to call when its connection closes. */
  join(id: string, tellPrompted: Window["tellPrompted"]): () => void {
    const window = { tellPrompted };
    this.connected.set(id, window);
    return () => {
      if (this.connected.get(id) !== window) return;
      this.connected.delete(id);
      this.onChange();
    };
  }

  update(report: WindowReport): void {
    const window = this.connected.get(report.window);
    if (!window || isDeepStrictEqual(window.report, report)) return;
    window.report = report;
    this.onChange();
  }

  isConnected(id: string): boolean {
    return this.connected.has(id);
  }

  reports(): WindowReport[] {
    return [...this.connected.values()].flatMap((window) => window.report ?? []);
  }

  trust(): Trust {
    const reports = this.reports();
    if (reports.length === 0) return "unknown";
    return reports.some((report) => report.trusted) ? "trusted" : "untrusted";
  }

  ownerOf(terminal: number | null): string | undefined {
    return this.reports().find((report) => terminal !== null && report.terminals.includes(terminal))?.window;
  }

  isLookedAt(terminal: number | null): boolean {
    return terminal !== null && this.reports().some((report) => report.focused && report.lookingAt === terminal);
  }

  /** Takes the person to be looking at once, since a quick turn can end before the window has said so itself. */
  notePrompt(prompted: Prompted): void {
    const window = this.connected.get(this.ownerOf(prompted.terminal) ?? "");
    if (!window?.report) return;
    window.report = { ...window.report, lookingAt: prompted.terminal };
    window.tellPrompted(prompted);
  }
}
