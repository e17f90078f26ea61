import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { SERVER_LOOKS, SERVER_SOURCES } from "../extension/server-looks";
import type { ServerView } from "../overseer/agents/servers/view";
import type { HostClient } from "../overseer/api/client";
import { OverseerError } from "../overseer/base/errors";
import { typedPath } from "../overseer/settings/typed-value";
import { type ListingOptions, listing, show } from "./listing";
import { indented, print, printError, printTable } from "./output";

type Pairs = Record<string, string>;

const AGENT = "--agent <name>";
const BARE_ADDRESS = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+$|(?::\d+)?\/)/;
const EXAMPLES = `
Examples:
  overseer servers add linear https://mcp.linear.app/mcp
  overseer servers add db --agent deps --env DB_HOST=localhost -- npx -y some-server --read-only`;

const pairsSplitAt =
  (separator: string) =>
  (typed: string, earlier: Pairs = {}) => {
    const at = typed.indexOf(separator);
    if (at < 1) throw new InvalidArgumentError(`Write the name, then "${separator}", then the value.`);
    return { ...earlier, [typed.slice(0, at).trim()]: typed.slice(at + 1) };
  };

function stateOf({ state, tools }: ServerView): string {
  const { label } = SERVER_LOOKS[state];
  return state === "connected" ? `${label}, ${tools.length} tool${tools.length === 1 ? "" : "s"}` : label;
}

function printState(server: ServerView): void {
  print(`${server.name}: ${stateOf(server)}.${server.error ? ` ${server.error}` : ""}`);
}

export function addServerCommands(program: Command, client: HostClient): void {
  const servers = program.command("servers").description("list and change agents' MCP servers");
  const forOneOrAll = (verb: string) => servers.command(verb).option(AGENT, "this agent's, and not a shared one");
  const forOne = (verb: string) => servers.command(verb).requiredOption(AGENT, "the agent that has the server");

  listing(servers.command("list [agent]", { isDefault: true }))
    .description("list an agent's servers and the faults in its mcp.json, or with no agent the shared servers")
    .action(async (agent: string | undefined, options: ListingOptions) => {
      const { items, problems } = await client.call("servers.list", { agent });
      show(items, options, `There are no ${agent ? "" : "shared "}MCP servers.`, (all) => {
        printTable(
          all.map((each) => [each.name, SERVER_SOURCES[each.source], agent ? stateOf(each) : "", each.target]),
        );
        for (const { name, error } of all) if (error) print(indented(`${name}: ${error}`));
      });
      for (const problem of problems) printError(problem);
    });

  forOneOrAll("add <name> <url-or-command...>")
    .description("add a server, for every agent unless one is named; put -- before a command that has options")
    .option("--env <NAME=value>", "a variable for the command (repeatable)", pairsSplitAt("="))
    .option("--header <Name: value>", "a header for the URL (repeatable)", pairsSplitAt(":"))
    .addHelpText("after", EXAMPLES)
    .action(async (name: string, words: string[], options: { agent?: string; env?: Pairs; header?: Pairs }) => {
      const { agent, env, header: headers } = options;
      const [first = "", ...args] = words;
      if (BARE_ADDRESS.test(first) && !existsSync(first))
        throw new OverseerError("invalid", "url: must begin with https:// or http://. For a program, begin with ./");
      const command = /[\\/]/.test(first) ? typedPath(first) : first;
      const target = /^\w+:\/\//.test(first) ? { url: first } : { command };
      await client.call("servers.add", { agent, name, ...target, args, env, headers });
      print(`Added ${name} for ${agent ?? "every agent"}, from the next turn.`);
    });

  forOneOrAll("remove <name>")
    .description("remove a server, from the agent's mcp.json if it is there")
    .action(async (name: string, { agent }: { agent?: string }) => {
      await client.call("servers.remove", { agent, name });
      print(`Removed ${name}.`);
    });

  for (const [verb, description] of [
    ["connect", "let an agent use a server again"],
    ["disconnect", "switch a server off for an agent, under any name"],
    ["recheck", "connect afresh, and exit 1 unless that works"],
  ] as const) {
    forOne(`${verb} <name>`)
      .description(description)
      .action(async (name: string, { agent }: { agent: string }) => {
        const server = await client.call(`servers.${verb}`, { agent, name });
        printState(server);
        if (verb === "recheck" && server.state !== "connected") process.exitCode = 1;
      });
  }

  listing(forOne("tools <name>"))
    .description("list a server's tools")
    .action(async (name: string, options: ListingOptions & { agent: string }) => {
      const { agent } = options;
      const { items } = await client.call("servers.list", { agent });
      const server =
        items.find((each) => each.name === name && each.state === "connected") ??
        (await client.call("servers.recheck", { agent, name }));
      if (server.state !== "connected")
        throw new OverseerError("refused", `${name}: ${stateOf(server)}. ${server.error ?? ""}`.trim());
      show(server.tools, options, "It has no tools.", (all) => printTable(all.map((it) => [it.name, it.description])));
    });

  forOneOrAll("sign-in <name> [address]")
    .description("sign in to a server in your browser, once for every agent")
    .action(async (name: string, address: string | undefined, { agent }: { agent?: string }) => {
      if (address) return client.call("servers.finishSignIn", { agent, name, address }).then(() => print("Signed in."));
      const { page } = await client.call("servers.signIn", { agent, name });
      print(`Open this page within 10 minutes:\n\n${page}\n`);
      print(
        "If the browser ends on a page that it cannot load, repeat this command with that page's address in quotes.",
      );
    });

  forOneOrAll("sign-out <name>")
    .description("forget the sign-in to a server")
    .action(async (name: string, { agent }: { agent?: string }) => {
      await client.call("servers.signOut", { agent, name });
      print(`Signed out of ${name}.`);
    });
}
