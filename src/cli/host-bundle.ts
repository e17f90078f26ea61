import { startSystemHost } from "../overseer/host/system-host";
import { runCommand } from "./command";
import { runDaemon } from "./daemon";

/** What dist/node/host.cjs holds. The daemon and a window's thread both run from it. */
export const hosting = { startSystemHost, runCommand, runDaemon };
