import { scratchFolder } from "../../support/scratch";
import type { Turn } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";

/** A host with a running overseer, and short ways to talk to it and to its memory. */
export async function startRemembering() {
  const host = await startTestHost();
  const backend = await host.startOverseer();
  return {
    host,
    backend,
    /** Resolves to the prompt that the overseer got. */
    async say(text: string, script: (turn: Turn) => unknown = (turn) => turn.say("Noted.")) {
      backend.script = script;
      await host.call("agents.send", { agent: "global", text });
      await host.overseerIs("idle");
      return backend.turns.at(-1).text;
    },
    write: (input) => host.call("memory.write", { agent: "global", ...input }),
    read: () => host.call("memory.read", { agent: "global" }),
  };
}

export const editorAgentIn = (host: TestHost, project = scratchFolder("project"), name = "Editor") =>
  host.mcp(name, { "overseer-folder": encodeURIComponent(project) });
