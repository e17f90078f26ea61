import assert from "node:assert/strict";
import { CLI_PATH } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { type Files, gitRepository } from "../../support/git-repository";
import type { Turn } from "../../support/scripted-agent";
import { startTestHost } from "../../support/test-host";
import { write } from "../workers/support";

const LIMIT_MS = 40_000;

export const GOAL = "Name the two colours";
export const domain = (name: string, more: object = {}) => ({
  ...{ name, job: `Write ${name}.txt.`, allowedFiles: [`${name}.txt`] },
  ...{ acceptance: [`${name}.txt names a colour`], verify: [`test -s ${name}.txt`], ...more },
});
export const PLAN = { domains: [domain("a"), domain("b")], suite: ["sh suite.sh"], budget: 5 };

export async function finish(turn: Turn, files: Files) {
  write(turn, files);
  await turn.tool("done", { result: "All is well." });
}
export const pass = (turn: Turn) => turn.tool("verdict", { summary: "It names one.", findings: [] });

/** A repository, and a backend on which a test scripts the lead, the builders and the reviewers. */
export async function startScene() {
  const repository = gitRepository({
    ...{ "a.txt": "none\n", "b.txt": "none\n", "mine.txt": "saved\n" },
    "suite.sh": 'cmp -s a.txt b.txt && ! grep -q none a.txt && { echo "The colours are the same"; exit 1; }\nexit 0\n',
  });
  const host = await startTestHost({ cliPath: CLI_PATH, env: { PATH: process.env.PATH } });
  const briefingOf = (turn: Turn) =>
    JSON.stringify(backend.opened.find(({ sessionId }) => sessionId === turn.sessionId).params);
  const roleOf = (turn: Turn) =>
    /Write (\w)\.txt/.exec(briefingOf(turn))?.[1] ?? /Review one|You lead/.exec(briefingOf(turn))?.[0] ?? "overseer";
  const backend = await host.scriptOverseer((turn) => {
    const role = roleOf(turn);
    if (role === "You lead") return scene.lead(turn);
    if (role === "Review one") return scene.review(turn);
    return role === "overseer" ? turn.say("Noted.") : scene.build(turn, role);
  });
  await host.call("settings.set", { key: "backend", value: "scripted" });
  const turnsOf = (role: string) => backend.turns.filter((turn) => roleOf(turn) === role);

  const scene = {
    ...{ host, repository, backend, turnsOf },
    lead: (turn: Turn): unknown => turn.say("Noted."),
    build: (turn: Turn, name: string): unknown => finish(turn, { [`${name}.txt`]: name === "a" ? "teal\n" : "rust\n" }),
    review: pass as (turn: Turn) => unknown,
    crew: () => host.call("crews.get", {}),
    /** Calls a tool as the lead. */
    tool: (name: string, input: object = {}) => turnsOf("You lead").at(-1).tool(name, input),
    async use(name: string, input: object = {}) {
      const { isError, text } = await scene.tool(name, input);
      assert.equal(isError, false, text);
      return text === "Done." ? {} : JSON.parse(text);
    },
    async refusal(name: string, input: object) {
      const { isError, text } = await scene.tool(name, input);
      assert.equal(isError, true, text);
      return text;
    },
    async start() {
      await host.call("crews.start", { goal: GOAL, folder: repository.root, name: "paint" });
      await eventually(() => assert.equal(turnsOf("You lead").length, 1));
      await host.agentIs("paint", "idle");
    },
    async approve(plan: object = PLAN) {
      await host.call("inbox.answer", { card: (await scene.use("plan", plan)).card, choices: [1] });
    },
    card: (topic: string) =>
      eventually(async () => {
        const card = (await host.person.call("inbox.list", {})).items.find((each) => each.topic === topic);
        return (
          card ??
          assert.fail(
            `No ${topic} card.\n${(await host.person.call("crews.get", {})).report}\n${host.logged.join("\n")}`,
          )
        );
      }, LIMIT_MS),
    async answer(topic: string, choice: number, words?: string) {
      await host.call("inbox.answer", { card: (await scene.card(topic)).id, choices: [choice], words });
    },
    reaches: (stage: string) =>
      eventually(async () => {
        const crew = await host.person.call("crews.get", {});
        assert.equal(crew.stage, stage, crew.report);
        return crew;
      }, LIMIT_MS),
  };
  return scene;
}
