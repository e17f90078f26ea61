import { SECRET_MARK } from "../../base/secrets";
import type { Definition } from "./definition";

const NAMES_A_SECRET = /auth|token|secret|key|passw|cookie|credential/i;
// Anything shorter would be found in innocent text, and a path is no secret.
const COULD_BE_A_SECRET = /^(?![/~.])\S{8,}$/;

/** The values in a definition that are named as secrets. */
export function secretsOf(server: Definition): string[] {
  const pairs: string[][] =
    "url" in server
      ? [...Object.entries(server.headers), ...new URL(server.url).searchParams]
      : [...Object.entries(server.env), ...server.args.map((word, index) => optionAt(word, server.args[index + 1]))];
  return pairs
    .filter(([name = ""]) => NAMES_A_SECRET.test(name))
    .map(([, value = ""]) => value.replace(/^(?:bearer|basic|token) +/i, ""))
    .filter((value) => COULD_BE_A_SECRET.test(value));
}

function optionAt(word: string, next = ""): string[] {
  const [, name = "", value = next] = /^(-[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
  return [name, value];
}

/** Also finds them as JSON and URLs write them. */
export function hide(text: string, secrets: string[]): string {
  const spellings = secrets.flatMap((secret) => [
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret.toWellFormed()),
    secret,
  ]);
  return spellings.reduce((rest, secret) => rest.replaceAll(secret, SECRET_MARK), text);
}

/** The address or the command line, to show. */
export function targetOf(server: Definition): string {
  const quoted = (word: string) => (/^[\w@%+=:,./~-]+$/.test(word) ? word : JSON.stringify(word));
  const target = "url" in server ? server.url : [server.command, ...server.args].map(quoted).join(" ");
  return hide(target, secretsOf(server));
}
