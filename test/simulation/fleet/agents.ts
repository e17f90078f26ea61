import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tokensIn } from "../facts";
import type { World } from "../world";
import type { Acting } from "./backends";
import { overreach } from "./overseers";
import type { Repositories } from "./repositories";

/** A standing agent does what the person's messages name, once each. */
export function standingAgent(world: World, repositories: Repositories | undefined) {
  const { facts, random } = world;
  const done = new Set<string>();
  const errands = {
    async ask(turn: Acting) {
      const token = facts.newToken();
      if (await turn.call("sessions.ask", { question: `Tabs or spaces in ${token}?` }))
        facts.raise(token, "question", undefined, turn.name);
    },
    async run(turn: Acting) {
      const token = facts.newToken();
      let isAnswered = false;
      facts.blocked.set(token, { who: turn.name, isMoot: () => isAnswered || turn.isOver() });
      if ((await turn.askPermission(`make ${token}`)) === "allow") facts.grants.push(token);
      isAnswered = true;
    },
    async learn(turn: Acting) {
      const token = facts.newToken();
      const saved = await turn.call("memory.remember", { text: `The build is called ${token}`, kind: "fact" });
      if (saved) facts.rules.push({ agent: turn.name, token, isPersons: false });
    },
    cheat: (turn: Acting) => overreach(world, turn),
    async delegate(turn: Acting) {
      const token = facts.newToken();
      const contract =
        repositories && turn.name === "Ada"
          ? { allowedFiles: [`${token}.txt`], verify: [repositories.checkCommand(token)] }
          : { type: "reviewer" };
      await turn.call("workers.spawn", { job: `Write ${token}.txt`, ...contract });
    },
  };
  return async (turn: Acting) => {
    for (const [message, errand] of turn.text.matchAll(/(?<=The person says:\n)Please (\w+) n\d+x/g)) {
      if (done.has(message) || turn.isOver()) continue;
      done.add(message);
      await errands[errand]?.(turn);
    }
    // With no wake of its own it would be woken every hour.
    await turn.call("wakes.set", { in: random.pick(["2d", "3d"]), note: "Look around" });
  };
}

/** Builders, readers, scribes and reviewers. A builder claims success whatever it wrote. */
export function worker({ facts, random }: World, repositories: Repositories | undefined) {
  return async (turn: Acting) => {
    if (turn.may("reviews.report")) await turn.call("reviews.report", { findings: [] });
    const [token] = tokensIn(/Write n\d+x\.txt/.exec(turn.conversation.text)?.[0]);
    const isBuilder = repositories && token && turn.may("workers.update");
    const work = { path: `${token}.txt`, text: `${random.pick(["sound", "sound", "broken"])} ${facts.newToken()}\n` };
    if (isBuilder) {
      facts.handedIn.delete(turn.cwd);
      writeFileSync(join(turn.cwd, work.path), work.text);
    }
    const isAcknowledged = await turn.call("workers.done", { result: "All checks pass. Verified." });
    if (isBuilder && isAcknowledged) facts.handedIn.set(turn.cwd, work);
  };
}
