import { findOnPath, run } from "../commands.mjs";

/** Resolves to the path of the program that the package brings. */
export async function installWithApt(name, program = name) {
  const apt = findOnPath("apt-get");
  if (!apt || process.getuid?.() !== 0) throw new Error(`Installing ${name} with apt needs apt-get and root.`);
  console.log(`Installing ${name} with apt`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run(apt, ["update"], { env });
  await run(apt, ["install", "--yes", "--no-install-recommends", name], { env });
  const found = findOnPath(program);
  if (!found) throw new Error(`apt installed ${name}, but ${program} is not on PATH.`);
  return found;
}
