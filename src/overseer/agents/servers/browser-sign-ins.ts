import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Clock, MINUTE_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { newSecret } from "../../base/ids";
import { explain } from "./explaining";
import type { SignIns } from "./sign-ins";

const OPEN_MINUTES = 10;

interface Attempt {
  state: string;
  finish(code: string): Promise<void>;
  close(): void;
}

/** The person's half of a sign-in: a page for their browser, and a loopback port for it to come back to. */
export class BrowserSignIns {
  private readonly attempts = new Map<string, Attempt>();

  constructor(private readonly needs: { clock: Clock; signIns: SignIns; onSignedIn(url: string): void }) {}

  async begin(url: string): Promise<{ page: string; returnsTo: string }> {
    const { clock, signIns, onSignedIn } = this.needs;
    const listener = createServer((request, response) => {
      const reply = (status: number, text: string) =>
        response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(text);
      this.finish(url, request.url ?? "").then(
        () => reply(200, "Overseer is signed in. You can close this tab."),
        ({ message }: Error) => reply(400, message),
      );
    });
    await once(listener.listen(0, "127.0.0.1").unref(), "listening");
    const returnsTo = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    try {
      requireEncrypted(new URL(url));
      const state = newSecret().slice(-32);
      const { beginAuthorization } = await import("./oauth");
      const authorization = await beginAuthorization(url, signIns.challenges.get(url) ?? "", returnsTo, state);
      requireEncrypted(authorization.page);
      this.attempts.get(url)?.close();
      const cancelLimit = clock.after(OPEN_MINUTES * MINUTE_MS, () => close());
      const close = () => {
        cancelLimit();
        listener.close();
        this.attempts.delete(url);
      };
      const finish = async (code: string) => {
        const { grantor, tokens } = await authorization.finish(code);
        signIns.save(url, grantor, tokens);
        onSignedIn(url);
      };
      this.attempts.set(url, { state, finish, close });
      return { page: authorization.page.href, returnsTo };
    } catch (error) {
      listener.close();
      const advice = "If it takes a token instead, add it again with an Authorization header.";
      throw new OverseerError("refused", `The sign-in could not begin. ${await explain(error, [])} ${advice}`);
    }
  }

  /** `address` is where the browser was sent at the end. */
  async finish(url: string, address: string): Promise<void> {
    const answer = new URLSearchParams(/\?([^#]*)/.exec(address)?.[1]);
    const attempt = this.attempts.get(url);
    if (!attempt || attempt.state !== answer.get("state")) {
      const advice = `Each lasts ${OPEN_MINUTES} minutes, so begin again.`;
      throw new OverseerError("refused", `This address belongs to no sign-in that is open. ${advice}`);
    }
    attempt.close();
    const code = answer.get("code");
    try {
      if (!code) throw new Error(`The server said: ${answer.get("error_description") ?? answer.get("error")}`);
      await attempt.finish(code);
    } catch (error) {
      throw new OverseerError("refused", `The sign-in failed. ${await explain(error, code ? [code] : [])}`);
    }
  }

  stop(): void {
    for (const attempt of [...this.attempts.values()]) attempt.close();
  }
}

function requireEncrypted({ protocol, hostname }: URL): void {
  const isLoopback = ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
  if (protocol !== "https:" && !(protocol === "http:" && isLoopback))
    throw new Error("A sign-in needs https, or a server on this machine.");
}
