/** A program that runs the command after its own options. */
interface Launcher {
  /** Its words, as a pattern over the start of the command. */
  words: RegExp;
  /** The options that take the next word as their value. */
  valued?: string;
  /** The words between its options and the command. */
  operands?: number;
}

const LAUNCHERS: Launcher[] = [
  { words: /^(?:npx|pnpx|bunx|(?:npm|bun) (?:exec|x)|(?:pnpm|yarn) (?:dlx|exec)|pnpm|yarn) /, valued: "-p --package" },
  { words: /^(?:uvx|(?:uv tool|uv|pipx|poetry|volta) run) /, valued: "--from --with --spec --python -p --node" },
  { words: /^(?:node|nodejs|bun|python[\d.]*|py) /, valued: "-r --require --import" },
  { words: /^(?:env|cross-env) /, valued: "-u --unset -C --chdir" },
  { words: /^(?:sudo|doas) /, valued: "-u --user -g --group -D --chdir" },
  { words: /^(?:nice|ionice) /, valued: "-n -c" },
  { words: /^proxychains4? /, valued: "-f" },
  { words: /^exec /, valued: "-a" },
  { words: /^timeout /, valued: "-k -s", operands: 1 },
  { words: /^direnv exec /, operands: 1 },
  { words: /^(?:time|nohup|setsid|stdbuf|unbuffer|rlwrap|caffeinate|winpty|wsl|call|noglob|command(?! -v)) / },
  { words: /^(?:\{|!|\.|if|then|else|do|while|until|and|or) / },
];
// These run whatever follows `--`.
const WRAPPERS = /^(?:mise|op|doppler|dotenv|dotenvx|aws-vault|infisical|devbox)$/;
const LOOKED_UP = /^\$\((?:which|command -v) (\S+)\)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** A program's name, without its folder, its version or the ending that Windows and interpreters give it. */
export function programName(word: string): string {
  const bare = (LOOKED_UP.exec(word)?.[1] ?? word).toLowerCase().replace(/(?<=[^/\\])@[^/\\]*$/, "");
  return (bare.split(/[/\\]/).at(-1) ?? "").replace(/\.(?:exe|cmd|bat|ps1|[cm]?js|py|sh)$/, "");
}

/** The command that is left when one variable or launcher is taken off its front. Undefined when there is none. */
export function launchedBy(words: string[]): string[] | undefined {
  const [first = "", ...rest] = words;
  if (ASSIGNMENT.test(first)) return rest;
  const name = programName(first);
  if (WRAPPERS.test(name) && rest.includes("--")) return rest.slice(rest.indexOf("--") + 1);
  const start = `${[name, ...rest.slice(0, 2)].join(" ").toLowerCase()} `;
  for (const { words: own, valued = "", operands = 0 } of LAUNCHERS) {
    const [matched] = own.exec(start) ?? [];
    if (!matched) continue;
    let at = matched.trim().split(" ").length;
    while (words[at]?.startsWith("-")) at += valued.split(" ").includes(words[at] ?? "") ? 2 : 1;
    return words.slice(at + operands);
  }
  return undefined;
}

/** The line that a shell is given to run, as in `bash -lc "…"` or `cmd /c …`. */
export function scriptOf([first = "", ...rest]: string[]): string | undefined {
  const name = programName(first);
  const isWindows = /^(?:cmd|pwsh|powershell)$/.test(name);
  if (!isWindows && !/^(?:ba|z|da|fi|k)?sh$/.test(name)) return undefined;
  const at = rest.findIndex((word) => (isWindows ? /^(?:\/[ck]|-c|-command)$/i : /^-[a-z]*c$/).test(word));
  return at < 0 ? undefined : rest.slice(at + 1, isWindows ? undefined : at + 2).join(" ");
}
