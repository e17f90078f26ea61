import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { LIMITS } from "../base/limits";

/**
 * Bounds the host's connections. Refusing the newest would let one program that leaks them lock the person out, so the
 * one that has been idle longest is closed instead.
 */
export class OpenConnections {
  soFar = 0;
  private readonly idle = new Set<Socket>();
  private readonly busy = new Set<Socket>();

  add(socket: Socket): void {
    this.soFar++;
    this.idle.add(socket);
    socket.once("close", () => this.forget(socket));
    if (this.idle.size + this.busy.size <= LIMITS.connections) return;
    const [oldest = socket] = this.idle;
    this.forget(oldest);
    oldest.destroy();
  }

  /** Spares its connection until it is answered. Call it only once a whole request has been let in. */
  spare(response: ServerResponse): void {
    const { socket } = response.req;
    if (!this.idle.delete(socket)) return;
    this.busy.add(socket);
    response.once("close", () => this.busy.delete(socket) && this.idle.add(socket));
  }

  private forget(socket: Socket): void {
    this.idle.delete(socket);
    this.busy.delete(socket);
  }
}
