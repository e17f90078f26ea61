import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Argument, type Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { codeOf, messageOf } from "../overseer/base/errors";
import { launcherPath, writeLauncher } from "../overseer/install/launcher";
import { thisMachine } from "../overseer/install/machine";
import { installCommand } from "../overseer/install/path-command";
import { installService } from "../overseer/install/service";
import { removeTraces } from "../overseer/install/traces";
import { CLI_NAMES, type CliName } from "../overseer/terminals/clis/names";
import { installHooks, uninstallHooks } from "../overseer/terminals/setup/opt-in";
import { credentialOr } from "./calling-process";
import { print, printError, printJson, printRemoval } from "./output";

export interface Installation {
  home: string;
  cliPath: string;
}

export function addHostCommands(program: Command, client: HostClient, installation: Installation): void {
  const { home, cliPath } = installation;
  const target = { home, ...thisMachine() };

  /** Installing needs no host, but where there is one it knows when an agent is running this command. */
  async function settingsIfHosted() {
    try {
      return (await client.call("settings.get", {}, { noHostMs: 0, lostHostMs: 0 })).settings;
    } catch (error) {
      if (codeOf(error) === "forbidden" || credentialOr("person") !== "person") throw error;
      return undefined;
    }
  }

  async function readyToInstall() {
    // A host has written the launcher for its own version, which may be newer than this one.
    if (!(await settingsIfHosted()) || !existsSync(launcherPath(home)))
      writeLauncher({ home, cliPath, runtime: process.execPath });
    return target;
  }

  program
    .command("status")
    .description("exit 0 when a host answers")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const status = await client.call("host.status", {}, { noHostMs: 0, lostHostMs: 0, proofLimitMs: 3000 });
      const host = status.kind === "daemon" ? "the daemon" : "an editor window";
      if (json) printJson(status);
      else
        print(
          `Overseer ${status.version} is running in ${host} (process ${status.pid}) at ${status.url}.\nHome: ${status.home}`,
        );
      if (status.storageRefusal && !json) printError(status.storageRefusal);
    });

  const daemon = program
    .command("daemon")
    .description("run the host in the foreground; if there is one already, wait to take over")
    // dist/cli.js usually starts this itself, without loading the other commands.
    .action(() => createRequire(cliPath)("./node/daemon-start.cjs"));

  daemon
    .command("stop")
    .description("stop the daemon")
    .action(async () => (await import("./daemon-stop")).stopDaemon(client));

  daemon
    .command("install")
    .description("run the daemon at login, as a systemd user unit or a launchd agent")
    .action(async () => {
      const { name, path } = await installService(await readyToInstall());
      print(`Installed and started ${name} (${path}).`);
    });

  program
    .command("install")
    .description("put this command on your PATH, pointed at this home")
    .action(async () => {
      const { path, onPath } = installCommand(await readyToInstall());
      print(`Installed ${path}.${onPath ? "" : ` Add ${dirname(path)} to your PATH.`}`);
    });

  const hooks = program.command("hooks").description("watch an agent CLI wherever it runs, through its own settings");
  const cliArgument = new Argument("<cli>").choices(CLI_NAMES);

  hooks
    .command("install")
    .addArgument(cliArgument)
    .description("add Overseer's hooks to your settings for that CLI")
    .action(async (cli: CliName) => {
      const path = installHooks(cli, await readyToInstall());
      print(
        `Added hooks to ${path}. They work from the next start of ${cli}. "overseer hooks remove ${cli}" undoes this.`,
      );
    });

  hooks
    .command("remove")
    .addArgument(cliArgument)
    .description("take them out again")
    .action(async (cli: CliName) => {
      await settingsIfHosted();
      const { removed, kept } = await uninstallHooks(cli, target);
      if (removed.length > 0) print(`Removed Overseer's hooks for ${cli}.`);
      else if (kept.length === 0) print(`Overseer has no hooks in your settings for ${cli}.`);
      else printRemoval({ removed, kept });
      process.exitCode = kept.length > 0 ? 1 : 0;
    });

  program
    .command("remove-traces")
    .description("undo everything that Overseer installed outside its home")
    .action(async () => {
      if ((await settingsIfHosted())?.watchTerminals) {
        // The traces go even if the store will not take this.
        await client.call("settings.set", { key: "watchTerminals", value: false }).then(
          () =>
            print(
              'New terminals are no longer watched. "Overseer: Watch Terminals" in the palette undoes that, as does "overseer config watchTerminals on" in a terminal that still has the command.',
            ),
          (error: unknown) => printError(`New terminals are still watched: ${messageOf(error)}`),
        );
      }
      const removal = await removeTraces(target);
      printRemoval(removal);
      process.exitCode = removal.kept.length > 0 ? 1 : 0;
    });

  program
    .command("mcp")
    .description("serve Overseer's MCP tools over stdio")
    .option("--server <name>", "serve instead one of the calling agent's MCP servers")
    .action(async ({ server }: { server?: string }) => (await import("./mcp-bridge")).runMcpBridge(home, server));

  program
    .command("acp [name]")
    .description("serve an agent to Zed or any ACP client, over stdio (default: your only agent, else global)")
    .action(async (name: string | undefined) => (await import("./acp/serve")).serveAcp(client, name));

  // Listed for the help text: dist/cli.js takes it before this program is loaded.
  program.command("hook <cli>").description("the entry for agent CLIs' hooks");
}
