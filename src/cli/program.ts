import { Command, CommanderError } from "commander";
import { HostClient } from "../overseer/api/client";
import { codeOf, messageOf } from "../overseer/base/errors";
import { plainText } from "../overseer/base/text";
import { VERSION } from "../overseer/base/version";
import { addAgentCommands } from "./agent-commands";
import { addAttentionCommands } from "./attention-commands";
import { addAuditSettingCommands } from "./audit-setting-commands";
import { callingProcessHeaders, credentialOr } from "./calling-process";
import { addCheckInCommands } from "./check-in-commands";
import { addCollisionCommands } from "./collision-commands";
import { addCopyCommands } from "./copy-commands";
import { addCrewCommands } from "./crew-commands";
import { addFleetCommands } from "./fleet-commands";
import { addHostCommands, type Installation } from "./host-commands";
import { addInboxCommands } from "./inbox-commands";
import { addMemoryCommands } from "./memory-commands";
import { printError } from "./output";
import { addReviewCommands } from "./review-commands";
import { addScreeningCommands } from "./screening-commands";
import { addServerCommands } from "./server-commands";
import { addWorkerCommands } from "./worker-commands";

const WRONG_USE_OR_NO_HOST = new Set(["invalid", "no-host", "not-responding", "version"]);

/** Exit codes: 0 done, 1 refused, 2 wrong use or no host. */
export async function runProgram(installation: Installation, args: string[]): Promise<number> {
  const client = new HostClient(installation.home, credentialOr("person"), { headers: callingProcessHeaders() });
  const program = new Command("overseer")
    .description("Watches your coding agents. OVERSEER_HOME chooses the home.")
    .version(VERSION)
    // Or a message or a title that holds --version would print the version, and be lost.
    .enablePositionalOptions()
    .configureOutput({ outputError: (text, write) => write(plainText(text)) })
    .exitOverride();
  addInboxCommands(program, client);
  addScreeningCommands(program, client);
  addAgentCommands(program, client);
  addWorkerCommands(program, client);
  addCheckInCommands(program, client);
  addCollisionCommands(program, client);
  addCopyCommands(program, client);
  addReviewCommands(program, client);
  addMemoryCommands(program, client);
  addServerCommands(program, client);
  addCrewCommands(program, client);
  addFleetCommands(program, client);
  addAttentionCommands(program, client);
  addAuditSettingCommands(program, client);
  addHostCommands(program, client, installation);
  // Listed for the help. It reads its own arguments, and dist/cli.js starts it without loading any of this.
  program.command("audit").description("Check a repository's changes against a contract. See audit --help.");
  try {
    await program.parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    printError(messageOf(error));
    return WRONG_USE_OR_NO_HOST.has(codeOf(error) ?? "") ? 2 : 1;
  }
}
