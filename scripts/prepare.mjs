// npm runs this before it packs, and when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { IS_WINDOWS, npm, REPOSITORY, run } from "./commands.mjs";

// For `npm install --global GIT_URL`, npm links its temporary clone as the global package where it should install the
// clone's dependencies. It would then unpack through that link, and delete the clone.
const { npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_ } = process.env;
if (npm_config_global === "true" && _PACOTE_NO_PREPARE_) {
  const link = join(npm_config_global_prefix, IS_WINDOWS ? "" : "lib", "node_modules", "overseer");
  if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(link) === realpathSync(REPOSITORY)) {
    unlinkSync(link);
    mkdirSync(link);
  }
}

if (!existsSync(join(REPOSITORY, "node_modules", "esbuild")))
  await npm(["ci", "--include=dev", "--global=false", "--ignore-scripts", "--no-audit", "--no-fund"]);
await run(process.execPath, ["esbuild.mjs"], { show: true });
