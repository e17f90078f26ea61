// The editor runs this for at most 5 s when it clears the uninstalled extension away. It then deletes the default home,
// and with it the record of what was installed elsewhere.
import { resolve } from "node:path";
import { messageOf } from "../overseer/base/errors";
import { thisMachine } from "../overseer/install/machine";
import { servedHomes } from "../overseer/install/served-homes";
import { removeTraces } from "../overseer/install/traces";
import { printError, printRemoval } from "./output";

const machine = thisMachine();
// From dist/node/uninstall.mjs, by the path that the editor knows it by.
const extensionRoot = resolve(process.argv[1] ?? "", "..", "..", "..");

for (const home of servedHomes(extensionRoot, machine)) {
  removeTraces({ home, ...machine }).then(printRemoval, (error: unknown) => printError(messageOf(error)));
}
