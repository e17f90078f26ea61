import { once } from "node:events";
import { createServer } from "node:net";

/** A loopback port that was free a moment ago, and on which nothing listens. */
export async function deadPort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}
