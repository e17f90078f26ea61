import { delimiter, join } from "node:path";

// These describe the process that hosts us, or the terminal that it was started from, and would mislead an agent.
const NOT_INHERITED =
  /^(?:ELECTRON_|VSCODE_|OVERSEER_(?!PROGRAM_FOLDERS$)|CLAUDECODE$|CLAUDE_PID$|CLAUDE_CODE_(?:PLUGIN_DIRS|ENTRYPOINT)$)/;

export function agentEnvironment(hostEnv: NodeJS.ProcessEnv, home: string): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(hostEnv).filter(([name]) => !NOT_INHERITED.test(name)));
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  // Our tools are on loopback, and their credential must not go to a proxy.
  const exempt = [env.NO_PROXY, env.no_proxy, "127.0.0.1"].flatMap((list) => list?.match(/[^\s,]+/g) ?? []);
  // Most programs honour the star only when it stands alone.
  const noProxy = exempt.includes("*") ? "*" : [...new Set(exempt)].join(",");
  return {
    ...env,
    [pathName]: [join(home, "bin"), env[pathName]].filter(Boolean).join(delimiter),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
    OVERSEER_HOME: home,
  };
}
