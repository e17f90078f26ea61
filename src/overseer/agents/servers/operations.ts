import { z } from "zod";
import { SECOND_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { id, invalidInput, nothing, words } from "../../base/fields";
import { type Caller, operation, PERSON } from "../../base/operation";
import type { Ledger } from "../../ledger/ledger";
import type { Agents } from "../agents";
import type { BrowserSignIns } from "./browser-sign-ins";
import { definition, definitionFields, serverName } from "./definition";
import { type ServerViewNeeds, serverView, viewServer } from "./view";

// Less than a client waits for an answer.
const CHECK_LIMIT_MS = 15 * SECOND_MS;

interface Needs extends ServerViewNeeds {
  agents: Agents;
  ledger: Ledger;
  browserSignIns: BrowserSignIns;
  until(isMet: () => boolean, limitMs: number, abandoned: AbortSignal): Promise<void>;
}

const ofAgent = z.strictObject({ agent: id, name: id });
/** With no agent, a shared server. */
const ofAnyone = ofAgent.partial({ agent: true });
type Named = z.infer<typeof ofAnyone>;

export function serverOperations(needs: Needs) {
  const { agents, ledger, serverCatalog: catalog, servers, signIns, browserSignIns, until } = needs;
  const ownerOf = ({ agent }: Partial<Named>) => (agent === undefined ? undefined : agents.get(agent));
  const serverOf = (input: Named) => catalog.get(ownerOf(input), input.name);
  const view = (input: Named) => viewServer(needs, ownerOf(input), serverOf(input));

  function record(input: Named, caller: Caller, did: string) {
    const summary = `${did} the MCP server ${input.name} for ${ownerOf(input)?.name ?? "every agent"}`;
    ledger.record({ actor: caller.name, action: "server.changed", summary });
  }

  function urlOf(input: Named): string {
    const server = serverOf(input).definition;
    if ("url" in server && !new Headers(server.headers).has("authorization")) return server.url;
    const why = "url" in server ? "has a token in its headers" : "is a command";
    throw new OverseerError("refused", `${input.name} ${why}, so it has no sign-in.`);
  }

  const switching = (verb: "connect" | "disconnect", description: string) =>
    operation({
      description,
      callers: PERSON,
      input: ofAgent,
      output: serverView,
      handle(input, caller) {
        catalog[verb](agents.get(input.agent), serverOf(input));
        record(input, caller, verb === "connect" ? "Connected" : "Disconnected");
        return view(input);
      },
    });

  return {
    "servers.list": operation({
      description: "Lists an agent's MCP servers and the faults in its mcp.json, or with no agent the shared servers.",
      callers: PERSON,
      input: ofAnyone.omit({ name: true }),
      output: z.object({ items: z.array(serverView), problems: z.array(z.string()) }),
      handle(input) {
        const { servers: all, problems } = catalog.of(ownerOf(input));
        return { items: all.map((server) => viewServer(needs, ownerOf(input), server)), problems };
      },
    }),

    "servers.add": operation({
      description:
        "Adds an MCP server (a `command` or a `url`) for one agent or for all, in place of any with that name.",
      callers: PERSON,
      input: ofAnyone.extend({ name: serverName, ...definitionFields }),
      output: serverView,
      handle(input, caller) {
        const { data, error } = definition.safeParse(input);
        if (error) throw invalidInput(error);
        catalog.add(ownerOf(input), input.name, data);
        record(input, caller, "Added");
        return view(input);
      },
    }),

    "servers.remove": operation({
      description: "Removes an MCP server from wherever it was set.",
      callers: PERSON,
      input: ofAnyone,
      output: nothing,
      handle(input, caller) {
        record(input, caller, "Removed");
        catalog.remove(ownerOf(input), serverOf(input));
        return {};
      },
    }),

    "servers.connect": switching("connect", "Lets an agent use an MCP server again."),
    "servers.disconnect": switching("disconnect", "Switches an MCP server off for an agent, under any name."),

    "servers.recheck": operation({
      description: "Connects to an agent's MCP server afresh, and waits up to 15 s to say what it found.",
      callers: PERSON,
      input: ofAgent,
      output: serverView,
      async prepare(input, abandoned) {
        const connection = servers.check(agents.get(input.agent), serverOf(input));
        await until(() => connection.state !== "connecting", CHECK_LIMIT_MS, abandoned);
      },
      handle: (input) => view(input),
    }),

    "servers.signIn": operation({
      description: "Begins the sign-in to an MCP server, and gives the page to open.",
      callers: PERSON,
      input: ofAnyone,
      output: z.object({ page: z.string(), returnsTo: z.string() }),
      prepare: (input) => browserSignIns.begin(urlOf(input)),
      handle: (_input, _caller, begun) => begun,
    }),

    "servers.finishSignIn": operation({
      description: "Takes the address that a sign-in ended on, from a browser that could not reach this machine.",
      callers: PERSON,
      input: ofAnyone.extend({ address: words }),
      output: nothing,
      prepare: (input) => browserSignIns.finish(urlOf(input), input.address),
      handle: () => ({}),
    }),

    "servers.signOut": operation({
      description: "Forgets the sign-in to an MCP server, for every agent.",
      callers: PERSON,
      input: ofAnyone,
      output: nothing,
      async prepare(input) {
        signIns.forget(urlOf(input));
        servers.noteSignIn(urlOf(input));
      },
      handle(input, caller) {
        record({ name: input.name }, caller, "Signed out of");
        return {};
      },
    }),
  };
}
