import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, messageOf } from "../../base/errors";
import { homePaths } from "../../base/home";
import { partsWithin } from "../../base/paths";
import { oneLine } from "../../base/text";
import { readTextFile } from "../folder/text-file";
import overseer from "./built-in/overseer.md";
import supervise from "./built-in/supervise.md";
import { readSkill } from "./skill-file";

export const MOST_IN_A_FOLDER = 100;

export const skillView = z.object({
  name: z.string(),
  description: z.string(),
  from: z.enum(["built-in", "person", "own"]),
  /** Where it is, with its scripts. Null for a built-in one. */
  folder: z.string().nullable(),
});
export type Skill = z.infer<typeof skillView> & { body: string };

export interface FoundSkills {
  skills: Skill[];
  /** Each names its file and line. */
  broken: string[];
}

/** The built-in skills, the person's and one agent's own. Of two with one name, the nearer to the agent wins. */
export async function findSkills(home: string, agentId: string | undefined): Promise<FoundSkills> {
  const paths = homePaths(home);
  const found = new Map<string, Skill>();
  const broken: string[] = [];
  for (const text of [overseer, supervise]) {
    const skill = await readSkill(text, "");
    if ("name" in skill) found.set(skill.name, { ...skill, from: "built-in", folder: null });
  }

  async function add(folder: string, from: Skill["from"], root: string) {
    const path = join(folder, readdirSync(folder).find((name) => name.toLowerCase() === "skill.md") ?? "SKILL.md");
    // The host is in no sandbox, and must not read for an agent what one hides from it.
    if (from === "own" && partsWithin(home, path) && !partsWithin(root, path))
      throw new Error("it leads out of your folder");
    const file = readTextFile(path);
    if (!file) throw new Error("it has no SKILL.md");
    const skill = await readSkill(file.text, folder.split(/[\\/]/).at(-1) ?? "");
    if ("fault" in skill) broken.push(`${path}, line ${skill.line}: ${oneLine(skill.fault, 200)}.`);
    else if (found.get(skill.name)?.from === from)
      broken.push(`${path}: ${found.get(skill.name)?.folder} has its name too.`);
    else found.set(skill.name, { ...skill, from, folder });
  }

  for (const [from, root] of [
    ["person", home],
    ["own", agentId && paths.agent(agentId)],
  ] as const) {
    const parent = root ? join(root, "skills") : undefined;
    const names = parent ? namesIn(parent, broken) : [];
    if (names.length > MOST_IN_A_FOLDER) broken.push(`${parent}: only its first ${MOST_IN_A_FOLDER} skills are read.`);
    for (const folder of names.slice(0, MOST_IN_A_FOLDER).map((name) => join(parent ?? "", name))) {
      await add(folder, from, root ?? "").catch((error: unknown) => {
        // A README may lie among the folders.
        if (codeOf(error) !== "ENOTDIR") broken.push(`${folder}: ${messageOf(error)}.`);
      });
    }
  }
  return { skills: [...found.values()].sort((one, other) => one.name.localeCompare(other.name)), broken };
}

function namesIn(folder: string, broken: string[]): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .sort();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") broken.push(`${folder}: ${messageOf(error)}.`);
    return [];
  }
}
