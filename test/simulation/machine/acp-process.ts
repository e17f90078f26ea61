import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { Gone } from "./hosting";
import { loop } from "./loop";
import type { Process } from "./processes";
import { machine } from "./seams";

export interface Turn {
  text: string;
  conversation: Conversation;
  process: Process;
  credential: string;
  cwd: string;
  isCancelled: boolean;
  /** Resolves when the host asks for the turn to end. */
  cancelled: Promise<void>;
  update(update: object): void;
  say(text: string): void;
  /** Resolves to `allow`, `reject` or `cancelled`. */
  askPermission(title: string): Promise<string>;
  exit(): void;
}

/** What a CLI keeps on disk, so that it outlives a process. */
export interface Conversation {
  costUsd: number;
  text: string;
}

export interface Backend {
  conversations: Map<string, Conversation>;
  opens(): boolean;
  /** Resolves to the answer to the prompt: `{ result }` or `{ error }`. */
  prompt(turn: Turn): Promise<object>;
  onFault(error: unknown): void;
}

const CAPABILITIES = { mcpCapabilities: { http: true }, sessionCapabilities: { resume: {}, systemPrompt: {} } };
const OPTIONS = [
  { optionId: "allow", name: "Allow", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

/** An agent CLI without the process: it reads and writes ACP's lines on streams in memory. */
export function spawnAcpProcess(marker: string, backend: Backend) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const child = Object.assign(new EventEmitter(), { stdin, stdout, stderr });
  const onEnd = () => {
    stdout.end();
    child.emit("exit", 1, null);
  };
  const process = machine.processes.start("agent", { marker, onEnd });
  const answers = new Map<string, (result) => void>();
  let [session, turn]: [Pick<Turn, "credential" | "cwd" | "conversation">?, (Turn & { cancel(): void })?] = [];
  let isDeaf = false;

  function send(message: object) {
    isDeaf ||= loop.isFrozen;
    if (isDeaf || !machine.processes.find(process.pid)) throw new Gone();
    stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  function open({ cwd, mcpServers, sessionId, systemPrompt }) {
    const id = sessionId ?? `conversation-${process.pid}`;
    if (!sessionId) backend.conversations.set(id, { costUsd: 0, text: systemPrompt.content[0].text });
    const conversation = backend.conversations.get(id);
    if (!conversation) return { error: { code: -32002, message: "Resource not found" } };
    session = { cwd, conversation, credential: mcpServers[0]?.headers[0].value.replace("Bearer ", "") };
    return backend.opens() ? { result: { sessionId: id } } : new Promise(() => {});
  }

  function prompt({ sessionId, prompt: [{ text }] }) {
    let cancel = () => {};
    const cancelled = new Promise<void>((resolve) => (cancel = resolve));
    const update = (update: object) => send({ method: "session/update", params: { sessionId, update } });
    turn = {
      ...{ ...session, text, process, cancelled, cancel, update, isCancelled: false },
      say: (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }),
      exit: () => machine.processes.end(process),
      async askPermission(title) {
        const toolCall = { toolCallId: title, title, kind: "execute", rawInput: { command: title } };
        send({ id: title, method: "session/request_permission", params: { sessionId, toolCall, options: OPTIONS } });
        const { outcome } = await new Promise<{ outcome }>((resolve) => answers.set(title, resolve));
        return outcome.optionId ?? outcome.outcome;
      },
    };
    return backend.prompt(turn);
  }

  const handlers = {
    initialize: () => ({ result: { protocolVersion: 1, agentCapabilities: CAPABILITIES } }),
    "session/new": open,
    "session/resume": open,
    "session/prompt": prompt,
    "session/cancel": () => turn && Object.assign(turn, { isCancelled: true }).cancel(),
  };
  async function receive({ id, method, params, result }) {
    if (!method) return answers.get(id)?.(result ?? { outcome: { outcome: "cancelled" } });
    const answer = await handlers[method](params);
    if (id !== undefined) send({ id, ...answer });
  }
  stdin.on("data", (bytes) => {
    if (loop.isFrozen || isDeaf) return;
    for (const line of String(bytes).trim().split("\n")) receive(JSON.parse(line)).catch(backend.onFault);
  });
  return { child, id: { pid: process.pid, startedAt: process.startedAt } };
}
