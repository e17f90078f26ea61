import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, type Socket } from "node:net";

const sockets: Socket[] = [];

afterEach(() => {
  for (const socket of sockets.splice(0)) socket.destroy();
});

export const mcpSession = (name: string) => ({
  "mcp-session-id": `${randomBytes(16).toString("hex")}.${Buffer.from(name).toString("base64url")}`,
});

export const toolCall = (name: string, input: object = {}, id = 1) => ({
  ...{ jsonrpc: "2.0", id, method: "tools/call" },
  params: { name, arguments: input },
});

/** A connection that the host has accepted. Whatever is written on several in one go reaches the host together. */
export async function openConnection(host: { url: string }) {
  const { port, host: address } = new URL(host.url);
  const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true }).on("error", () => {});
  sockets.push(socket);
  const closed = new Promise((resolve) => socket.once("close", resolve));

  function answer(): Promise<{ status: number; text: string }> {
    return new Promise((resolve, reject) => {
      let bytes = Buffer.alloc(0);
      const onClose = () => reject(new Error(`The host closed the connection after: ${bytes}`));
      if (socket.destroyed) return onClose();
      socket.once("close", onClose).on("data", function onData(chunk) {
        bytes = Buffer.concat([bytes, chunk]);
        const bodyAt = bytes.indexOf("\r\n\r\n") + 4;
        const length = Number(/content-length: (\d+)/i.exec(bytes.toString("latin1", 0, bodyAt))?.[1] ?? 0);
        if (bodyAt < 4 || bytes.length < bodyAt + length) return;
        socket.off("data", onData).off("close", onClose);
        resolve({ status: Number(bytes.toString("latin1", 9, 12)), text: bytes.toString("utf8", bodyAt) });
      });
    });
  }

  /** `route` is a method and a path. */
  function send(route: string, headers: object = {}, body?: unknown) {
    const text = body === undefined ? "" : JSON.stringify(body);
    const all = {
      ...{ host: address, accept: "application/json, text/event-stream", "content-type": "application/json" },
      ...{ "content-length": Buffer.byteLength(text), ...headers },
    };
    const lines = Object.entries(all).map(([name, value]) => (value === undefined ? "" : `${name}: ${value}\r\n`));
    socket.write(`${route} HTTP/1.1\r\n${lines.join("")}\r\n${text}`);
    return answer();
  }

  await once(socket, "connect");
  await send("GET /hello");
  return { send, closed, socket };
}

export async function openConnections(host: { url: string }, count: number) {
  const all: Awaited<ReturnType<typeof openConnection>>[] = [];
  // In batches, to stay within the system's backlog.
  while (all.length < count)
    all.push(
      ...(await Promise.all(Array.from({ length: Math.min(100, count - all.length) }, () => openConnection(host)))),
    );
  return all;
}

export const bearer = (secret: string) => ({ authorization: `Bearer ${secret}` });
