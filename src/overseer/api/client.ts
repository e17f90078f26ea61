import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod/mini";
import { SECOND_MS, uptimeMs } from "../base/clock";
import { codeOf, ERROR_CODES, OverseerError } from "../base/errors";
import { VERSION } from "../base/version";
import { awaitingApproval } from "./awaiting-approval";
import { type Credential, HostLost, requestHost, whichToUpdate } from "./connection";
import { type Endpoint, HEADERS } from "./endpoint";
import { type Answer, wholeBody } from "./exchange";
import type { InputOf, OperationName, OutputOf } from "./operations";
import { lingeringHostError } from "./unreachable-host";

const RETRY_GAP_MS = 100;

export interface Patience {
  /** How long to wait for a host when there is none, as during a takeover. */
  noHostMs: number;
  /** How long to wait for the next host when one went away with our request. */
  lostHostMs: number;
  proofLimitMs: number;
  answerLimitMs: number;
}

const USUAL_PATIENCE: Patience = {
  noHostMs: 3 * SECOND_MS,
  lostHostMs: 15 * SECOND_MS,
  proofLimitMs: 5 * SECOND_MS,
  answerLimitMs: 20 * SECOND_MS,
};

export interface CallOptions extends Partial<Patience> {
  requestKey?: string;
  /** Leaves the call, which the host then abandons. */
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

const errorBody = z.object({
  error: z.object({ code: z.catch(z.enum(ERROR_CODES), "internal"), message: z.string() }),
});

/** How every window, command and hook calls operations. */
export class HostClient {
  constructor(
    readonly home: string,
    private readonly credential: Credential,
    private readonly defaults: CallOptions = {},
  ) {}

  async call<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options: CallOptions = {},
  ): Promise<OutputOf<Name>> {
    const { status, body, endpoint } = await this.post(`/operations/${name}`, input, options);
    if (status === 202) throw new OverseerError("refused", awaitingApproval.parse(body).awaitingApproval.message);
    if (status !== 200) throw errorFrom(body, endpoint);
    // The host has proved itself, and checks each output against the operation's schema.
    return body as OutputOf<Name>;
  }

  /** Repeats under one key until a host answers, so the call takes effect once even across a takeover. */
  async post(path: string, payload: unknown, options: CallOptions = {}) {
    const {
      requestKey = randomUUID(),
      noHostMs,
      lostHostMs,
      ...limits
    } = { ...USUAL_PATIENCE, ...this.defaults, ...options };
    const headers = { ...this.defaults.headers, ...options.headers, [HEADERS.requestKey]: requestKey };
    const request = { ...limits, method: "POST" as const, path, headers, body: JSON.stringify(payload) };
    let giveUpAt = uptimeMs() + noHostMs;
    let lost: HostLost | undefined;
    for (;;) {
      options.signal?.throwIfAborted();
      const sentAt = uptimeMs();
      try {
        const { endpoint, answer } = await requestHost(this.home, this.credential, request);
        const { status, headers } = answer;
        return { endpoint, status, headers, body: await jsonOf(answer, limits.answerLimitMs) };
      } catch (error) {
        if (codeOf(error) !== "no-host") throw error;
        // A long wait that was cut off starts its patience afresh. A host that keeps dropping us does not.
        if (error instanceof HostLost && (!lost || uptimeMs() - sentAt > SECOND_MS)) {
          lost = error;
          giveUpAt = uptimeMs() + lostHostMs;
        }
        if (uptimeMs() >= giveUpAt) {
          // Looking up a process is slow on some systems, and a hook must not wait for it.
          throw lost ?? (this.credential === "person" ? await lingeringHostError(this.home) : undefined) ?? error;
        }
      }
      await delay(RETRY_GAP_MS);
    }
  }
}

/** A host that freezes in mid-answer is found out by the next try. */
async function jsonOf(answer: Answer, limitMs: number): Promise<unknown> {
  const bytes = await wholeBody(answer, limitMs);
  answer.socket.destroy();
  if (!bytes) throw new HostLost();
  try {
    return bytes.length === 0 ? undefined : JSON.parse(bytes.toString());
  } catch {
    throw new HostLost();
  }
}

export function errorFrom(body: unknown, endpoint: Endpoint): OverseerError {
  const { code, message } = errorBody.safeParse(body).data?.error ?? {
    code: "internal",
    message: "The host's answer made no sense.",
  };
  // An operation or a field that one side has never heard of is most likely the other's age showing.
  const mayBeAge = endpoint.version !== VERSION && (code === "invalid" || code === "version");
  return new OverseerError(code, mayBeAge ? `${message} (${whichToUpdate(endpoint)})` : message);
}
