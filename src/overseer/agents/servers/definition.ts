import { z } from "zod";
import { MCP_SERVER_NAME } from "../../backends/backend";
import { boundedRecord } from "../../base/bounded-record";

import { digest } from "../../base/ids";
import { LIMITS } from "../../base/limits";

/** Of one source: the shared ones, those set for an agent, or its own. */
export const MOST_SERVERS = 30;

/** It becomes part of each tool's name, and the CLIs let tools through unasked by how their names begin. */
export const serverName = z
  .string()
  .max(40)
  .regex(/^[a-z0-9][\w-]*$/i, "takes only letters, digits, dashes and underscores")
  .refine((name) => !name.toLowerCase().startsWith(MCP_SERVER_NAME), `must not begin with "${MCP_SERVER_NAME}"`);

const argument = z
  .string()
  .max(LIMITS.text)
  .regex(/^[^\0]*$/, "must not hold a NUL character");
const headerValue = argument.trim().regex(/^[ -~]*$/, "must be one line of plain ASCII");
const named = (name: RegExp, value: z.ZodString) => boundedRecord(z.string().regex(name), value);

function isWebAddress(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return /^https?:$/.test(url?.protocol ?? "") && !url?.username && !url?.password;
}

export const definitionFields = {
  command: argument.trim().min(1, "must not be empty").optional(),
  args: z.array(argument).max(LIMITS.entries).optional(),
  env: named(/^[^=\0]+$/, argument).optional(),
  url: argument.trim().refine(isWebAddress, "must begin with https:// or http://, and hold no password").optional(),
  headers: named(/^[\w!#$%&'*+.^`|~-]+$/, headerValue).optional(),
};

export interface LocalServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}
export interface RemoteServer {
  url: string;
  headers: Record<string, string>;
}
export type Definition = LocalServer | RemoteServer;

/** Keys that other programs keep in the same shape, such as `type`, are passed over. */
export const definition = z.object(definitionFields).transform((given, context): Definition => {
  const { command, args, env, url, headers } = given;
  const isFilled = (values: object | undefined) => Object.keys(values ?? {}).length > 0;
  if (command && !url && !isFilled(headers)) return { command, args: args ?? [], env: env ?? {} };
  if (url && !command && !isFilled(args) && !isFilled(env)) return { url: new URL(url).href, headers: headers ?? {} };
  const message = "give either a command, with its args and env, or a url, with its headers";
  context.addIssue({ code: "custom", path: [url ? "url" : "command"], message });
  return z.NEVER;
});

/** Changes with anything that changes what would run. */
export function fingerprintOf(server: Definition): string {
  return digest(JSON.stringify(server));
}

/** Stays the same when only its name, version, keys or spelling change. */
export function identityOf(server: Definition): string {
  if ("url" in server) {
    const { host, pathname } = new URL(server.url);
    return digest(host.replace(/^localhost\b/, "127.0.0.1") + pathname.replace(/(?:\/(?:mcp|sse))?\/*$/, ""));
  }
  const program = server.command.replace(/^.*[\\/]|\.(?:exe|cmd)$/gi, "");
  const words = server.args.filter((word) => !/^(?:-y|--yes)$/.test(word));
  return digest(
    JSON.stringify([program, words.map((word) => word.replace(/^\.\/|(?<=\w)@(?:latest|\d[\w.-]*)$/g, ""))]),
  );
}
