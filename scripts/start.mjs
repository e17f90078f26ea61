// Usage: node scripts/start.mjs [--demo | FOLDER]. Installs, builds, and opens the extension in an editor.
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { npm, REPOSITORY, TEMPORARY_FOLDER } from "./commands.mjs";
import { installDependencies } from "./dependencies.mjs";
import { createProfile, QUIET_SETTINGS } from "./editor-profile.mjs";
import { launchCodeServer } from "./launch-code-server.mjs";
import { findDesktopEditor, launchDesktopEditor, openDevelopmentWindow } from "./launch-desktop-editor.mjs";
import { cacheFolder } from "./provision/cache.mjs";
import { provisionCodeServer } from "./provision/code-server.mjs";

const vsix = join(REPOSITORY, "overseer.vsix");
// npm's own variables would reach every terminal, where they break nvm and redirect npm.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
/** Run last to first when we end. */
const cleanUps = [];

try {
  await start(readArguments());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
for (const cleanUp of cleanUps.reverse()) {
  try {
    await cleanUp();
  } catch (error) {
    console.error(`Could not clean up: ${error.message}`);
    process.exitCode = 1;
  }
}
process.exit();

function readArguments() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { demo: { type: "boolean" } } });
  if (positionals.length > (values.demo ? 0 : 1)) throw new Error("Usage: npm start -- [--demo | FOLDER]");
  const workspace = positionals[0] && resolve(process.env.INIT_CWD ?? ".", positionals[0]);
  if (workspace && !statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${workspace} is not a folder. Name the folder to open, or none.`);
  }
  return { isDemo: values.demo, workspace };
}

async function start({ isDemo, workspace }) {
  await installDependencies();
  console.log("Building Overseer");
  await npm(["run", "package"]);

  const code = findDesktopEditor();
  if (code && !isDemo) {
    await openDevelopmentWindow({ code, workspace, env });
    return console.log("Overseer is open in a new VS Code window.");
  }
  if (!code) await provisionCodeServer();

  // From here on there is something to clean up, so a signal no longer ends us at once.
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve("interrupted"));
  });
  const launch = isDemo
    ? await demoLaunch({ isDesktop: !!code })
    : { profile: createProfile(join(cacheFolder(), "start-profile")), workspace, env };
  const editor = code ? await launchDesktopEditor({ code, vsix, ...launch }) : await serve(launch);
  cleanUps.push(editor.stop);
  if (isDemo) console.log("This is a demo with scripted agents. It plays when the window opens, and leaves nothing.");
  console.log("Press Ctrl+C to stop.");
  const ending = await Promise.race([interrupted, editor.exited]);
  if (ending !== "interrupted" && ending !== 0) throw new Error(`The editor ended.\n${editor.output()}`);
}

async function demoLaunch({ isDesktop }) {
  const scratch = realpathSync(mkdtempSync(join(TEMPORARY_FOLDER, "overseer-demo-")));
  cleanUps.push(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  const folder = join(scratch, "demo");
  mkdirSync(folder);
  const { prepareDemo } = await import("./demo/prepare.mjs");
  const demo = await prepareDemo({ folder });
  cleanUps.push(() => demo.stop());
  return {
    profile: createProfile(join(scratch, "profile"), { ...QUIET_SETTINGS, ...demo.settings }),
    workspace: demo.workspace,
    env: { ...(isDesktop && displayVariables()), ...demo.env },
    // A desktop editor would otherwise ask for the person's keychain.
    args: ["--disable-workspace-trust", ...(isDesktop ? ["--use-inmemory-secretstorage", "--use-mock-keychain"] : [])],
  };
}

/** What a desktop editor needs to reach the screen. X11 would look for its key in the demo's home. */
function displayVariables() {
  const wanted = /^(?:DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_(?:RUNTIME_DIR|SESSION_TYPE)|DBUS_SESSION_\w+|WSL\w+)$/;
  const inherited = Object.entries(env).filter(([name]) => wanted.test(name));
  return { ...(env.DISPLAY && { XAUTHORITY: join(homedir(), ".Xauthority") }), ...Object.fromEntries(inherited) };
}

async function serve({ workspace, ...launch }) {
  const password = randomBytes(18).toString("base64url");
  const server = await launchCodeServer({ ...launch, vsix, password });
  const query = workspace ? `?folder=${encodeURIComponent(workspace).replaceAll("%2F", "/")}` : "";
  console.log(`\nOverseer is running in code-server.\n  Address:  ${server.url}/${query}\n  Password: ${password}\n`);
  return server;
}
