import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import type { AnyMessage } from "@agentclientprotocol/sdk";
import { z } from "zod";
import { LIMITS } from "../base/limits";
import { type Backend, BackendFailure } from "./backend";
import { parseJson } from "./parse-json";

export const OUTPUT_LIMIT_MEGABYTES = 64;
// A login banner or a stray warning does no harm.
const STRAY_LINE_LIMIT = 20;

const envelope = z.looseObject({ jsonrpc: z.literal("2.0") });

export interface BackendProcess {
  messages: ReadableStream<AnyMessage>;
  send(message: AnyMessage): void;
  /** The limits on its output count from here. */
  restartLimits(): void;
}

/** Carries a backend's messages. Calls `onFailure` when it exits, floods its output or prints garbage. */
export function watchProcess(
  { label }: Backend,
  child: ChildProcessWithoutNullStreams,
  onFailure: (failure: BackendFailure) => void,
): BackendProcess {
  let lastWords = "";
  let outputBytes = 0;
  let strayLines = 0;
  let isListening = true;

  const fail = (what: string) => onFailure(new BackendFailure("other", `${label} ${what}.`, lastWords));
  const remember = (text: string) => {
    lastWords = (lastWords + text).slice(-LIMITS.text);
  };
  function cutOff(what: string) {
    isListening = false;
    fail(what);
    child.stdout.destroy();
    child.stderr.destroy();
  }
  function count(chunk: Buffer | string) {
    outputBytes += chunk.length;
    if (outputBytes > OUTPUT_LIMIT_MEGABYTES * 2 ** 20)
      cutOff(`was stopped because it flooded its output with over ${OUTPUT_LIMIT_MEGABYTES} MB`);
  }

  child.stderr.setEncoding("utf8").on("data", remember).on("data", count);
  child.stdout.on("data", count);
  child.once("exit", (code, signal) => {
    // Its last output is read a moment after the exit is reported.
    setImmediate(() => fail(signal ? `was ended by ${signal}` : `exited with code ${code}`));
  });

  const messages = new ReadableStream<AnyMessage>({
    start(controller) {
      const lines = createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY });
      lines.on("line", (line) => {
        if (!isListening || line.trim() === "") return;
        // The protocol library checks the rest.
        const message = parseJson(envelope, line) as AnyMessage | undefined;
        if (message) return controller.enqueue(message);
        remember(`${line}\n`);
        if (++strayLines > STRAY_LINE_LIMIT) cutOff("was stopped because it kept printing text that is not ACP");
      });
      lines.on("error", (error) => fail(`could not be read: ${error.message}`));
      lines.once("close", () => {
        if (isListening) controller.close();
      });
    },
    cancel() {
      isListening = false;
    },
  });

  return {
    messages,
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    restartLimits() {
      outputBytes = 0;
      strayLines = 0;
    },
  };
}
