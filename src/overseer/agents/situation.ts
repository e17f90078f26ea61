import type { Clock } from "../base/clock";
import { messageOf } from "../base/errors";
import { captured } from "../base/fields";
import { fenced, fill, oneLine } from "../base/text";
import { localTime } from "../base/times";
import type { Cards } from "../inbox/cards";
import type { Background } from "../sessions/background";
import type { Deliveries } from "../sessions/deliveries";
import type { PermissionPolicy } from "../sessions/permission-policy";
import type { Preamble } from "../sessions/preamble";
import type { Session } from "../sessions/session";
import type { Agent } from "./agents";
import type { Folders } from "./folder/folders";
import { withoutSettingsBlock } from "./folder/settings-block";
import surroundings from "./prompts/surroundings.md";
import { instructionsOf } from "./skills/operations";
import { skillName } from "./skills/skill-file";
import { type FoundSkills, findSkills } from "./skills/skills";
import { plansOf } from "./waking/plans";

const FILE_LENGTH = 16_000;
const MOST_LISTED = 20;
const ALLOWED = {
  ask: "Every command, and every edit outside your own folder, waits for the person's yes.",
  worktree: "You may edit and run things inside your workspace. Anything beyond it waits for the person's yes.",
  all: "The person has allowed all your edits and commands in advance.",
};

type Needs = Parameters<typeof plansOf>[0] & {
  home: string;
  clock: Clock;
  cards: Cards;
  deliveries: Deliveries;
  folders: Folders;
  background: Background;
  policyFor(agent: Agent): PermissionPolicy;
};

type Told = Record<"place" | "files" | "skills", string>;

function skillsText({ skills, broken }: FoundSkills): string {
  const lines = skills.map(({ name, description }) => `- ${name}: ${description}`);
  return [...lines, ...broken.map((fault) => `Broken, and so left out: ${fault}`)].join("\n");
}

const section = (heading: string, lines: string[]) =>
  lines.length > 0 && `${heading}\n${fenced(lines.slice(0, MOST_LISTED * 2).join("\n"))}`;

/** What a standing agent is told of its own affairs: all of it in its briefing, and each turn what is current. */
export class Situation {
  private readonly briefed = new Map<string, Told>();
  private readonly told = new Map<string, Told>();

  constructor(private readonly needs: Needs) {}

  async briefingPart(agent: Agent): Promise<string> {
    const now = await this.look(agent, await findSkills(this.needs.home, agent.id));
    this.briefed.set(agent.id, now);
    return fill(surroundings, now);
  }

  /** A resumed conversation keeps its first briefing, so only a new one has read the latest. */
  noteNewConversation({ id }: Agent): void {
    const briefed = this.briefed.get(id);
    if (briefed) this.told.set(id, briefed);
  }

  async preambleFor(agent: Agent, session: Session): Promise<Preamble> {
    const { home, clock, cards, background } = this.needs;
    if (agent.kind !== "agent") return { text: await this.namedSkills(agent, session), accept() {} };
    const [now, told] = [await this.look(agent, await findSkills(home, agent.id)), this.told.get(agent.id)];
    const plans = plansOf(this.needs, agent).filter(({ kind }) => kind !== "unplanned");
    const questions = cards.where("status = 'open' AND topic = 'ask' AND session_id = ?", [session.id]);
    const running = (await background.list(session.id)).slice(0, MOST_LISTED);
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const day = new Date(clock.now()).toLocaleDateString("en", { weekday: "long" });
    const parts = [
      `It is ${day}, ${localTime(clock.now()).slice(0, 16)} (${zone}).`,
      now.place !== told?.place && now.place,
      told && now.files !== told.files && "AGENT.md or INDEX.md has changed. Read it again, unless the edit was yours.",
      now.skills !== told?.skills && `Your skills are now:\n${now.skills}`,
      section(
        "Your wakes and watches:",
        plans.map(({ id, when, note, command }) => oneLine([id, when, note, command].filter(Boolean).join(" | "), 400)),
      ),
      section(
        "Your open questions:",
        questions.map(({ id, title }) => `${id} | ${title}`),
      ),
      section(
        "What you left running in the background, by pid:",
        await Promise.all(running.map(async ({ pid, command }) => `${pid} ${oneLine(await captured(command), 300)}`)),
      ),
      await this.namedSkills(agent, session),
    ];
    return { text: parts.filter(Boolean).join("\n\n"), accept: () => this.told.set(agent.id, now) };
  }

  /** The skills that the person's messages of this turn begin with, as `/name`. */
  private async namedSkills(agent: Agent, session: Session): Promise<string> {
    const messages = this.needs.deliveries
      .sent(session.id)
      .filter(({ origin, cardId }) => origin === "person" && !cardId);
    const names = messages.flatMap(({ text }) => /^\/\S+/.exec(text) ?? []).map(skillName);
    const { skills } = names.length > 0 ? await findSkills(this.needs.home, agent.id) : { skills: [] };
    const texts = skills
      .filter(({ name }) => names.includes(name))
      .map(async (skill) => {
        const where = skill.folder ? ` Its files are in ${skill.folder}.` : "";
        return `The person names the skill /${skill.name}. Follow it for their message.${where}\n\n${await instructionsOf(skill)}`;
      });
    return (await Promise.all(texts)).join("\n\n");
  }

  private async look(agent: Agent, skills: FoundSkills): Promise<Told> {
    const { folders, policyFor } = this.needs;
    const { folder, permissions = "ask" } = policyFor(agent);
    const own = folders.pathOf(agent);
    const files = (["AGENT.md", "INDEX.md"] as const).map(async (name) => {
      try {
        const text = withoutSettingsBlock(folders.read(agent, name)?.text ?? "");
        return `Your ${name} says:\n\n${await captured(text, FILE_LENGTH)}`;
      } catch (error) {
        return `Your ${name} cannot be read: ${messageOf(error)}.`;
      }
    });
    return {
      place: `Your own folder is ${own}. Your workspace is ${folder === own ? "the same" : folder}. ${ALLOWED[permissions]}`,
      files: (await Promise.all(files)).join("\n\n"),
      skills: skillsText(skills),
    };
  }
}
