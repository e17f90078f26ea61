import type * as vscode from "vscode";
import type { InputOf } from "../overseer/api/operations";
import type { Log } from "../overseer/base/log";
import { FRAMES_AT_ONCE } from "../overseer/terminals/screen/frame";
import { serially } from "./follow";
import type { HostLink } from "./host-link";

export type ScreenReport = InputOf<"terminals.show">["screens"][number];

/** Keeps the host told of the latest that each watched terminal shows. A new host is told everything again. */
export class ScreenReports implements vscode.Disposable {
  private readonly latest = new Map<string, ScreenReport>();
  private readonly untold = new Set<string>();
  private readonly tellSoon: () => void;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly link: Pick<HostLink, "call" | "window" | "status" | "onStatus">,
    log: Log,
  ) {
    this.tellSoon = serially(() => this.tell(), log);
    this.listener = link.onStatus(() => {
      for (const watch of this.latest.keys()) this.untold.add(watch);
      this.tellSoon();
    });
  }

  add(report: ScreenReport): void {
    if (JSON.stringify(report) === JSON.stringify(this.latest.get(report.watch))) return;
    this.latest.set(report.watch, report);
    this.untold.add(report.watch);
    this.tellSoon();
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async tell(): Promise<void> {
    const { link, latest, untold } = this;
    while (untold.size > 0 && link.status.state === "connected") {
      const screens = [...untold].slice(0, FRAMES_AT_ONCE).flatMap((watch) => latest.get(watch) ?? []);
      for (const { watch } of screens) untold.delete(watch);
      await link.call("terminals.show", { window: link.window, screens });
      for (const { watch, shows } of screens)
        if ((shows === "ended" || shows === "stopped") && !untold.has(watch)) latest.delete(watch);
    }
  }
}
