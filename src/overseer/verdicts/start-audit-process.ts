import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { oneLine } from "../base/text";
import type { JobMessage } from "./jobs";

const QUOTED_CHARACTERS = 500;

export interface AuditProcess {
  send(message: JobMessage): void;
  /** It cancels what it is doing, and exits. */
  end(): Promise<void>;
}

/**
 * A process and not a thread, because starting git copies the starter's page tables. In the editor's process that holds
 * up every thread for milliseconds each time.
 */
export function startAuditProcess(
  script: string,
  listener: { onReply(reply: unknown): void; onExit(cause: string): void },
): AuditProcess {
  // An update can remove the program that the host runs on.
  const child = spawn(existsSync(process.execPath) ? process.execPath : "node", [script], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    // Ctrl-C is for the host, which must know that an audit was cancelled and did not fail.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  let complaint = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(0, QUOTED_CHARACTERS);
  });
  child.on("message", listener.onReply);
  const exited = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`${error.message}. Reload the window, or restart the daemon.`));
    child.on("exit", (code, signal) => resolve(`it ended with ${signal ?? `exit code ${code}`}. ${complaint}`));
  }).then((cause) => listener.onExit(oneLine(cause, QUOTED_CHARACTERS)));
  return {
    // Its exit says what went wrong.
    send: (message) => void (child.connected && child.send(message, () => {})),
    end() {
      if (child.connected) child.disconnect();
      return exited;
    },
  };
}
