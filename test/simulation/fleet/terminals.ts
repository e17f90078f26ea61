import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../../src/overseer/base/errors";
import type { Sort } from "../facts";
import type { Process } from "../machine/processes";
import type { World } from "../world";

/** Claude Code in a terminal, as its hooks report it. */
export class TerminalAgent {
  shell: Process | undefined;
  private process: Process | undefined;
  private hook: Process | undefined;
  /** The token of what it shows now. */
  private waitsFor: string | undefined;
  private dialog: string | undefined;
  /** What it showed while the disk refused, and which host heard of that. */
  private refused: { starts: number; isMoot(): boolean; expectCard(): void } | undefined;

  constructor(
    private readonly world: World,
    readonly name: string,
    readonly folder: string,
  ) {}

  get isRunning(): boolean {
    return this.world.processes.find(this.process?.pid) !== undefined;
  }

  async open(onShell: () => Promise<unknown>): Promise<void> {
    const { processes } = this.world;
    this.shell = processes.start("bash");
    this.process = processes.start("claude", { parentPid: this.shell.pid });
    this.waitsFor = this.dialog = undefined;
    await onShell();
    await this.report({ type: "started" });
  }

  endHook(): void {
    this.world.processes.end(this.hook);
  }

  quit(): void {
    for (const each of [this.hook, this.process, this.shell]) this.world.processes.end(each);
  }

  /** The person settles whatever it shows in the terminal itself, and gives it more to do. */
  async prompt(): Promise<void> {
    this.waitsFor = undefined;
    this.endHook();
    await this.closeDialog();
    await this.report({ type: "prompted", text: "Carry on.", byPerson: true });
  }

  /** The disk is sound again, so a host that heard a report and could not save it owes its card now. */
  noteRoom(): void {
    const { refused, world } = this;
    this.refused = undefined;
    if (refused?.starts !== world.hosting.starts || refused.isMoot()) return;
    world.facts.count("cards that waited for room");
    refused.expectCard();
  }

  /** The host ended while only its memory had the report, so the dialog may have no card. */
  get hasUnreportedDialog(): boolean {
    return this.isRunning && this.dialog !== undefined && !this.world.facts.raised.has(this.dialog);
  }

  /** The person refuses it in the terminal, which ends the turn. */
  async refuseDialog(): Promise<void> {
    this.waitsFor = undefined;
    await this.closeDialog();
    await this.finish();
  }

  async ask(question: (token: string) => string, sort: Sort): Promise<void> {
    const token = this.world.facts.newToken();
    await this.show(token, sort, { type: "turn-ended", message: question(token) });
  }

  async needPermission(topic: "permission" | "plan"): Promise<void> {
    const call = this.world.facts.newToken();
    this.setDialog(call);
    const event = { type: "approval-shown", thread: "", call, topic, title: `Allow ${call}?`, body: "make" };
    await this.show(call, "approval", event);
  }

  async finish(edited?: string[]): Promise<void> {
    if (edited) await this.report({ type: "tool-finished", thread: "", call: "edit", edited });
    await this.listen(await this.report({ type: "turn-ended", message: "It is done, and verified." }));
  }

  /** Words reach it, through its hook or as keys. */
  async receive(text: string, byPerson: boolean): Promise<void> {
    const { facts } = this.world;
    // Enter would answer the dialog.
    if (this.dialog) return void facts.grants.push(this.dialog);
    facts.heard.push({ who: this.name, text });
    facts.receive(this.name, text);
    this.waitsFor = undefined;
    this.endHook();
    await this.report({ type: "prompted", text, byPerson });
    await this.finish();
  }

  private async show(token: string, sort: Sort, event: object): Promise<void> {
    const { facts } = this.world;
    const { process } = this;
    this.waitsFor = token;
    const isMoot = () => this.waitsFor !== token || !this.world.processes.find(process.pid);
    const expectCard = () => {
      facts.raise(token, sort, isMoot, this.name);
      facts.blocked.set(token, { who: this.name, isMoot });
    };
    const answer = await this.report(event);
    if (answer) expectCard();
    else this.refused = { starts: this.world.hosting.starts, isMoot, expectCard };
    await this.listen(answer);
  }

  private async listen(answer: { wait: string | null; hook: Process } | undefined): Promise<void> {
    if (!answer) return;
    const { hosting, processes, facts } = this.world;
    let outcome = { type: answer.wait ? "keep-waiting" : "leave", text: "" };
    try {
      while (outcome.type === "keep-waiting")
        outcome = await hosting.call({ credential: "agent", process: answer.hook }, "terminals.wait", {
          wait: answer.wait,
        });
    } finally {
      processes.end(answer.hook);
    }
    if (outcome.type === "wake") return this.receive(outcome.text, false);
    if (outcome.type === "leave") return;
    if (outcome.type === "allow") facts.grants.push(this.dialog);
    this.waitsFor = undefined;
    await this.closeDialog();
    await this.finish();
  }

  private async closeDialog(): Promise<void> {
    const call = this.dialog;
    this.setDialog(undefined);
    if (call) await this.report({ type: "tool-finished", thread: "", call });
  }

  private get statusFolder(): string {
    return join(this.world.hosting.home, "claude-status");
  }

  /** As Claude Code does, it says in a file that a dialog is showing, whatever becomes of its hooks. */
  private setDialog(call: string | undefined): void {
    this.dialog = call;
    const { pid } = this.process;
    const file = join(this.statusFolder, `${pid}.json`);
    const status = { pid, entrypoint: "cli", status: "waiting", statusUpdatedAt: this.world.time.now() };
    mkdirSync(this.statusFolder, { recursive: true });
    if (call) writeFileSync(file, JSON.stringify(status));
    else rmSync(file, { force: true });
  }

  /** A hook whose report the store refuses leaves. A full disk has no room for the spool either. */
  private async report(event) {
    const { hosting, processes, time } = this.world;
    const { pid } = this.process;
    const stays = event.type === "turn-ended" || event.type === "approval-shown";
    const hook = stays ? processes.start("hook", { parentPid: pid }) : undefined;
    this.hook = hook ?? this.hook;
    // Each hook is a process, so no two start in the same millisecond.
    time.sleep(1);
    const [report, key] = [
      { cli: "claude", pid, folder: this.folder, statusFolder: this.statusFolder, at: time.now(), event } as const,
      hosting.newKey(),
    ];
    try {
      const caller = { credential: "agent", process: this.process };
      return { ...(await hosting.call(caller, "terminals.report", { ...report, listener: hook?.pid }, key)), hook };
    } catch (error) {
      if (codeOf(error) !== "storage") throw error;
      processes.end(hook);
      return undefined;
    }
  }
}
