import { createInterface } from "node:readline/promises";
import type { HostClient } from "../overseer/api/client";
import type { OutputOf } from "../overseer/api/operations";
import { SECOND_MS } from "../overseer/base/clock";
import { OverseerError } from "../overseer/base/errors";
import { typedPath } from "../overseer/settings/typed-value";
import { print } from "./output";

// A script that runs in a terminal must not hang on a question that nobody reads.
const UNATTENDED_SECONDS = 30;

export interface StartOptions {
  leaveOut?: string[];
  replies?: "answer" | "suggest";
  yes?: boolean;
}

type Disclosure = OutputOf<"overseers.disclosure">;
type Choices = { leaveOut: string[]; replies?: "answer" | "suggest" | undefined; model?: string | undefined };

/** Says what an overseer that has never run will send where, and stores what the person leaves out. */
export async function reviewFirstStart(
  client: HostClient,
  of: { agent?: string; backend?: string | undefined; hasModel: boolean },
  { leaveOut = [], replies, yes }: StartOptions,
): Promise<Omit<Choices, "leaveOut">> {
  const disclosure = await client.call("overseers.disclosure", { agent: of.agent, backend: of.backend });
  let choices: Choices = { leaveOut: leaveOut.map(typedPath), replies };
  if (disclosure.isFirstStart) {
    const mayAsk = process.stdin.isTTY && process.stdout.isTTY && !yes && !replies && leaveOut.length === 0;
    print(disclosure.text);
    if (mayAsk) choices = await ask(client, disclosure, of.hasModel);
    else print('"overseer leave-out PATH" keeps a project from it, and replies=suggest has it only draft answers.\n');
  }
  if (choices.leaveOut.length > 0) await setLeftOut(client, (now) => [...now, ...choices.leaveOut]);
  return { replies: choices.replies, model: choices.model };
}

export async function setLeftOut(client: HostClient, change: (now: string[]) => string[]): Promise<void> {
  const { leftOutProjects } = (await client.call("settings.get", {})).settings;
  await client.call("settings.set", { key: "leftOutProjects", value: change(leftOutProjects) });
}

async function ask(client: HostClient, { projects, backend }: Disclosure, hasModel: boolean): Promise<Choices> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const cancelled = new Promise<never>((_, reject) =>
    terminal.once("close", () => reject(new OverseerError("refused", "Cancelled. Nothing was switched on."))),
  );
  async function numbers(question: string, most: number, signal?: AbortSignal): Promise<number[]> {
    for (;;) {
      const typed = await Promise.race([terminal.question(question, { signal }), cancelled]);
      const chosen = typed
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(Number);
      if (chosen.every((each) => Number.isInteger(each) && each >= 1 && each <= most)) return chosen;
      print(`Type a number from 1 to ${most}, or only Enter.`);
    }
  }
  const list = (lines: string[]) => print(lines.map((line, index) => `  ${index + 1}. ${line}`).join("\n"));
  const unattended = new AbortController();
  const timer = setTimeout(() => unattended.abort(), UNATTENDED_SECONDS * SECOND_MS);
  process.stdin.once("data", () => clearTimeout(timer));
  try {
    list(["Answer for me", "Suggest answers, which I send"]);
    const [way] = await numbers(
      `Which? (Ctrl+C cancels; it starts as set in ${UNATTENDED_SECONDS} s) `,
      2,
      unattended.signal,
    );
    const paths = projects.filter(({ isLeftOut }) => !isLeftOut).map(({ path }) => path);
    if (paths.length > 0) list(paths);
    const left = paths.length > 0 ? await numbers("Leave any projects out? (numbers, or Enter) ", paths.length) : [];
    const offered = hasModel ? undefined : await client.call("models.list", { backend }).catch(() => undefined);
    const cheapest = offered?.items.find(({ id }) => id === offered.cheapest);
    if (cheapest) list([`${cheapest.name}, the cheapest`, "The backend's default"]);
    const [model] = cheapest ? await numbers("Which model? (Enter for 1) ", 2) : [];
    return {
      leaveOut: paths.filter((_, index) => left.includes(index + 1)),
      replies: way === undefined ? undefined : way === 2 ? "suggest" : "answer",
      model: model === 2 ? undefined : cheapest?.id,
    };
  } catch (error) {
    if (unattended.signal.aborted) return { leaveOut: [] };
    throw error instanceof OverseerError ? error : new OverseerError("refused", "Cancelled. Nothing was switched on.");
  } finally {
    clearTimeout(timer);
    terminal.close();
  }
}
