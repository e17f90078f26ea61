import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { SECOND_MS } from "../../base/clock";
import { VERSION } from "../../base/version";

const LIMIT_MS = 20 * SECOND_MS;
const response = z.object({ id: z.number() });

/**
 * Adds a prompt to a conversation's queue, from which the running Codex takes it without touching the person's draft.
 * `codex queue` does the same, but would show the text on a command line. The prompt's own hook is the evidence.
 */
export async function queueMessage(agentPid: number, threadId: string, text: string): Promise<void> {
  const { default: spawn } = await import("cross-spawn");
  // Where it can be had, the very program that is running: one started by npx or by its path is not on PATH.
  const running = `/proc/${agentPid}/exe`;
  const server = spawn(existsSync(running) ? running : "codex", ["app-server"], {
    stdio: ["pipe", "pipe", "ignore"],
    timeout: LIMIT_MS,
  });
  server.on("error", () => {});
  const { stdin, stdout } = server;
  if (!stdin || !stdout) return;
  stdin.on("error", () => {});
  const send = (message: object) => stdin.write(`${JSON.stringify(message)}\n`);
  const client = { clientInfo: { name: "overseer", version: VERSION }, capabilities: { experimentalApi: true } };
  send({ id: 1, method: "initialize", params: client });
  try {
    for await (const line of createInterface({ input: stdout })) {
      const id = response.safeParse(JSON.parse(line)).data?.id;
      if (id === 2) break;
      if (id !== 1) continue;
      send({ method: "initialized" });
      const params = { threadId, clientUserMessageId: randomUUID(), input: [{ type: "text", text }] };
      send({ id: 2, method: "thread/queue/add", params });
    }
  } finally {
    stdin.end();
    stdout.resume();
  }
}
