import type * as acp from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { Interject } from "./backend";

const offer = z.object({ steering: z.object({ supported: z.literal(true) }) });
const taken = z.object({ outcome: z.literal("injected") });

export const offersSteering = (meta: unknown) => offer.safeParse(meta).success;

/** The extension by which Claude and Codex take a message into a turn that is running. */
export function steering({ agent }: acp.ClientConnection, sessionId: string): Interject {
  // Otherwise a message that comes just too late starts a turn that nobody follows.
  const _meta = { steering: { idleBehavior: "promptRequired" } };
  return (text) =>
    agent.request("_session/steering", { sessionId, prompt: [{ type: "text", text }], _meta }).then(
      (answer) => taken.safeParse(answer).success,
      () => false,
    );
}
