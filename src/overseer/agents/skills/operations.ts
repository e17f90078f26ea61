import { join } from "node:path";
import { z } from "zod";
import { OverseerError } from "../../base/errors";
import { captured, id } from "../../base/fields";
import { AGENTS, operation, PERSON } from "../../base/operation";
import { oneLine } from "../../base/text";
import type { Agents } from "../agents";
import { skillName } from "./skill-file";
import { findSkills, type Skill, skillView } from "./skills";

const LOADED_LENGTH = 60_000;

export const instructionsOf = ({ body }: Skill) => captured(body, LOADED_LENGTH);

async function loadOrList(home: string, agentId: string | undefined, name: string | undefined) {
  if (!agentId) throw new OverseerError("refused", "Only a standing agent has skills here.");
  const { skills, broken } = await findSkills(home, agentId);
  if (name === undefined) return { skills, broken };
  const skill = skills.find((each) => each.name === skillName(name));
  if (skill) return { name: skill.name, folder: skill.folder, instructions: await instructionsOf(skill) };
  const known = `The skills are: ${oneLine(skills.map((each) => each.name).join(", "), 300)}.`;
  throw new OverseerError("not-found", [`name: there is no skill "${oneLine(name, 80)}".`, known, ...broken].join(" "));
}

export function skillOperations({ home, agents }: { home: string; agents: Agents }) {
  const broken = z.array(z.string());
  return {
    "skills.load": operation({
      tool: "skill",
      description: "Loads a skill's instructions, which you are to follow. With no name it lists your skills.",
      callers: AGENTS,
      isListedFor: (agentId) => agentId !== undefined,
      input: z.strictObject({ name: id.optional() }),
      output: z
        .object({
          name: z.string(),
          folder: z.string().nullable(),
          instructions: z.string(),
          skills: z.array(skillView),
          broken,
        })
        .partial(),
      prepare: ({ name }, _abandoned, callerOf) => loadOrList(home, callerOf().agent, name),
      handle: (_input, _caller, loaded) => loaded,
    }),

    "skills.list": operation({
      description: "Lists the skills that one agent has, or that every agent has, and those that are broken.",
      callers: PERSON,
      input: z.strictObject({ agent: id.optional() }),
      output: z.object({ items: z.array(skillView), broken, personsFolder: z.string() }),
      prepare: ({ agent }) => findSkills(home, agent && agents.get(agent).id),
      handle: (_input, _caller, found) => ({
        items: found.skills,
        broken: found.broken,
        personsFolder: join(home, "skills"),
      }),
    }),
  };
}
