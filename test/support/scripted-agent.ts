import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { connectMcp } from "./mcp-client";

export interface Turn {
  text: string;
  sessionId: string;
  process: { pid: number; childPid?: number; cwd: string; env: Record<string, string> };
  say(text: string): Promise<void>;
  update(update: object): Promise<void>;
  /** Resolves when Overseer asks for the turn to end. */
  cancelled: Promise<void>;
  /** Calls one of Overseer's tools, with this run's credential. */
  tool(name: string, input?: object): Promise<{ isError: boolean; text: string }>;
  /** Resolves to the id of the chosen option (`allow` or `reject`), or `cancelled`. */
  askPermission(title: string, rawInput?: object, toolCall?: object): Promise<string>;
}

export const FULL_CAPABILITIES = {
  loadSession: true,
  mcpCapabilities: { http: true },
  sessionCapabilities: { resume: {}, systemPrompt: {} },
};

/** A real ACP agent process whose behaviour a test scripts. Its conversations outlive its processes, as a CLI's do. */
export async function startScriptedAgent(script: (turn: Turn) => unknown = (turn) => turn.say("Noted.")) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => void serve(socket).catch(() => socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as { port: number };

  const agent = {
    /** It may return a `stopReason` and `usage`. */
    script,
    capabilities: FULL_CAPABILITIES as acp.AgentCapabilities,
    /** Runs before each new, resume or load is answered. It may wait, or throw an `acp.RequestError`. */
    beforeOpen: (_method: string): unknown => undefined,
    /** The conversations that it can carry on. Clear it to lose them. */
    conversations: new Set<string>(),
    /** The ids of the models that it offers, and each choice that was made. */
    models: [] as string[],
    chosenModels: [] as string[],
    processes: [] as Turn["process"][],
    opened: [] as { method: string; sessionId: string; params: acp.NewSessionRequest }[],
    turns: [] as Turn[],
    /** An entry for `customBackends`. */
    backend: (...flags: "stubborn"[]) => ({
      command: process.execPath,
      args: [join(__dirname, "agent-process.cjs"), String(port), ...flags],
    }),
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  async function serve(socket: Socket) {
    sockets.add(socket.on("error", () => {}));
    const itsProcess = JSON.parse(await firstLine(socket));
    agent.processes.push(itsProcess);
    let mcpServer: acp.McpServer;
    let cancelTurn = () => {};

    function configOptions(currentValue = agent.models[0]): acp.SessionConfigOption[] {
      const options = agent.models.map((value) => ({ value, name: value.toUpperCase() }));
      if (options.length === 0) return [];
      return [{ id: "model", name: "Model", category: "model", type: "select", currentValue, options }];
    }

    async function open(method: string, params, sessionId = params.sessionId) {
      await agent.beforeOpen(method);
      if (method === "session/new") agent.conversations.add(sessionId);
      if (!agent.conversations.has(sessionId)) throw acp.RequestError.resourceNotFound(sessionId);
      agent.opened.push({ method, sessionId, params });
      [mcpServer] = params.mcpServers;
      return { sessionId, configOptions: configOptions() };
    }

    acp
      .agent({ name: "scripted" })
      .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION, agentCapabilities: agent.capabilities }))
      .onRequest("session/new", ({ params }) => open("session/new", params, crypto.randomUUID()))
      .onRequest("session/resume", ({ params }) => open("session/resume", params))
      .onRequest("session/load", ({ params }) => open("session/load", params))
      .onRequest("session/set_config_option", ({ params }) => {
        agent.chosenModels.push(String(params.value));
        return { configOptions: configOptions(String(params.value)) };
      })
      .onRequest("session/set_mode", () => ({}))
      .onNotification("session/cancel", () => cancelTurn())
      .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
        const turn: Turn = {
          sessionId,
          process: itsProcess,
          text: prompt.map((block) => (block.type === "text" ? block.text : "")).join(""),
          say: (text) =>
            client.notify("session/update", {
              sessionId,
              update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
            }),
          update: (update) => client.notify("session/update", { sessionId, update: update as acp.SessionUpdate }),
          cancelled: new Promise((resolve) => {
            cancelTurn = resolve;
          }),
          async tool(name, input = {}) {
            const toolCallId = crypto.randomUUID();
            await turn.update({ sessionUpdate: "tool_call", toolCallId, title: name });
            const mcp = await connectMcp(mcpServer);
            const result = await mcp.call(name, input).finally(() => mcp.close());
            await turn.update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed" });
            return result;
          },
          async askPermission(title, rawInput, toolCall) {
            const { outcome } = await client.request("session/request_permission", {
              sessionId,
              toolCall: { toolCallId: crypto.randomUUID(), title, rawInput, ...toolCall },
              options: [
                { optionId: "allow", name: "Allow", kind: "allow_once" },
                { optionId: "reject", name: "Reject", kind: "reject_once" },
              ],
            });
            return outcome.outcome === "selected" ? outcome.optionId : outcome.outcome;
          },
        };
        agent.turns.push(turn);
        const outcome = await agent.script(turn);
        return { stopReason: outcome?.stopReason ?? "end_turn", usage: outcome?.usage };
      })
      .connect(acp.ndJsonStream(Writable.toWeb(socket), Readable.toWeb(socket)));
  }

  return agent;
}

/** A turn that never ends, until its process does. */
export const hang = () => new Promise<never>(() => {});

/** Ends the process in the middle of its turn. */
export function crash({ process: { pid } }: Pick<Turn, "process">) {
  process.kill(pid, "SIGKILL");
  return hang();
}

/** The id of the card that a hand-off prompt names. */
export function cardIn(turn: Turn) {
  return /card-\w{8}/.exec(turn.text)?.[0];
}

async function firstLine(socket: Socket) {
  let bytes = Buffer.alloc(0);
  while (!bytes.includes("\n")) {
    await once(socket, "readable");
    const chunk = socket.read();
    if (chunk === null && socket.readableEnded) throw new Error("The agent's process left before it said who it is.");
    bytes = Buffer.concat([bytes, chunk ?? Buffer.alloc(0)]);
  }
  socket.unshift(bytes.subarray(bytes.indexOf("\n") + 1));
  return bytes.subarray(0, bytes.indexOf("\n")).toString();
}
