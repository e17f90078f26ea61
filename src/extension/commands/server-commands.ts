import * as vscode from "vscode";
import * as z from "zod/mini";
import { commandsIn } from "../../overseer/terminals/recognising/command-words";
import type { HostAccess } from "../host-access";
import { ask, confirm, pick } from "../prompts";
import type { Commands } from "./register";

const TITLE = "Add MCP Server";

const ofAgent = z.object({ agent: z.string() });
const ofServer = z.extend(ofAgent, { server: z.string() });

export function serverCommands(host: HostAccess): Commands {
  return {
    async "overseer.addServer"(argument) {
      const target = (
        await ask({ title: TITLE, prompt: "Its URL, or the command that starts it", validateInput: faultInTarget })
      )?.trim();
      if (!target) return;
      const name = await ask({
        title: TITLE,
        prompt: "Its name, which its tools will carry",
        validateInput: faultInName,
      });
      if (!name) return;
      const isUrl = isAddress(target);
      const pairs = await askForPairs(
        isUrl ? "A header, as Name: value" : "A variable, as NAME=value",
        isUrl ? ":" : "=",
      );
      const owner = pairs && (await pickOwner(host, ofAgent.safeParse(argument).data?.agent));
      if (!owner) return;
      const [command, ...args] = commandsIn(target)[0] ?? [];
      const server = isUrl ? { url: target, headers: pairs } : { command, args, env: pairs };
      await host.call("servers.add", { agent: owner.agent, name: name.trim(), ...server });
    },

    async "overseer.removeServer"(argument) {
      const { agent, server: name } = ofServer.parse(argument);
      const { items } = await host.call("servers.list", { agent });
      const isShared = items.find((each) => each.name === name)?.source === "shared";
      const question = `Remove the MCP server ${name}${isShared ? " for every agent" : ""}?`;
      if (await confirm("warning", question, "", "Remove"))
        await host.call("servers.remove", { agent: isShared ? undefined : agent, name });
    },

    async "overseer.signInToServer"(argument) {
      const { agent, server: name } = ofServer.parse(argument);
      const { page, returnsTo } = await host.call("servers.signIn", { agent, name });
      // In a remote window this forwards the port that the browser comes back to.
      const forwarded = await vscode.env.asExternalUri(vscode.Uri.parse(returnsTo));
      // A Uri would decode the query, and so break the addresses inside it. The editor opens a string as it is.
      await vscode.commands.executeCommand("vscode.open", page);
      if (forwarded.authority.replace("localhost", "127.0.0.1") === new URL(returnsTo).host) return;
      const prompt = "Your browser will end on a page that it cannot load. Paste that page's address here.";
      const address = await ask({ title: `Sign In to ${name}`, prompt, password: true });
      if (address) await host.call("servers.finishSignIn", { agent, name, address });
    },
  };
}

const isAddress = (typed: string) => /^\s*\w+:\/\//.test(typed);

function faultInTarget(typed: string): string | undefined {
  if (isAddress(typed)) return URL.canParse(typed) ? undefined : "That is not a whole URL.";
  const [words = [], another] = commandsIn(typed);
  if (another) return "Give one command. It runs with no shell.";
  return words[0]?.includes("=") ? "Begin with the program. Variables are asked for next." : undefined;
}

function faultInName(typed: string): string | undefined {
  return /^\s*(?:[a-z0-9][\w-]{0,39})?\s*$/i.test(typed) ? undefined : "Use up to 40 letters, digits, - and _.";
}

/** Undefined when the person leaves. What they type is masked, since it is often a key. */
async function askForPairs(what: string, separator: string): Promise<Record<string, string> | undefined> {
  const pairs: Record<string, string> = {};
  for (;;) {
    const given = Object.keys(pairs).join(", ");
    const typed = await ask({
      title: TITLE,
      prompt: `${what}. Leave it empty to go on.${given ? ` So far: ${given}.` : ""}`,
      password: true,
      validateInput: (text) => (text === "" || text.indexOf(separator) > 0 ? undefined : `${what}.`),
    });
    if (!typed) return typed === "" ? pairs : undefined;
    const at = typed.indexOf(separator);
    pairs[typed.slice(0, at).trim()] = typed.slice(at + 1).trim();
  }
}

async function pickOwner(host: HostAccess, only: string | undefined) {
  const { items } = await host.call("agents.list", {});
  const agents = items.filter(({ id, kind }) => kind === "agent" && (only ?? id) === id);
  const choices = [
    ...agents.map(({ id, name }) => ({ label: `Only ${name}`, agent: id })),
    { label: "Every agent", agent: undefined },
  ];
  return pick(choices, { title: TITLE, placeHolder: "Who gets it?" });
}
