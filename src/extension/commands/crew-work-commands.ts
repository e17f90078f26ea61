import * as vscode from "vscode";
import type { OutputOf } from "../../overseer/api/operations";
import { amountText } from "../../overseer/base/amount-text";
import { amount } from "../../overseer/base/amounts";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import { ask, pick, pickMany, pickOrType } from "../prompts";
import { chosenCrew } from "./chosen-crew";
import type { Commands } from "./register";

type Crew = OutputOf<"crews.get">;

const ENDINGS = [
  { label: "It is done", status: "done", field: "proof", prompt: "What shows that it is done?" },
  { label: "Drop it", status: "dropped", field: "reason", prompt: "Why is it dropped?" },
] as const;

const LOG_KINDS = [
  { label: "A note", detail: "It stays in the log.", entry: "note" },
  { label: "A rule", detail: "It also enters the crew's memory.", entry: "rule" },
  { label: "A decision", detail: "It also enters the crew's memory.", entry: "decision" },
] as const;

const REWORKS = [
  { label: "Show its diff", action: "show" },
  { label: "Try again", detail: "The same worker carries on, with your advice.", action: "retry" },
  { label: "Start again", detail: "A new worker gets your advice.", action: "restart" },
] as const;

/** What the person does inside a mission that is under way. */
export function crewWorkCommands(host: HostAccess): Commands {
  const onCrew = (run: (crew: Crew) => Promise<unknown>) => async (argument: unknown) => {
    const crew = await chosenCrew(host, argument);
    if (crew) await run(await host.call("crews.get", { crew }));
  };

  return {
    "overseer.editCrewTasks": onCrew(async ({ id: crew, name, tasks }) => {
      const open = tasks.filter(({ status, kind }) => status === "open" && kind !== "domain");
      const task = await pickOrType<vscode.QuickPickItem & { id?: string }>(
        open.map(({ id, title, ownerName }) => ({ label: title, description: ownerName, id })),
        (label) => ({ label, description: "add this task" }),
        { title: `Tasks of ${name}`, placeHolder: "Type a new task, or pick one to close it" },
      );
      if (!task?.id) return task && host.call("crews.task", { crew, title: task.label });
      const ending = await pick(ENDINGS, { title: task.label });
      const grounds = ending && (await ask({ title: task.label, prompt: ending.prompt }));
      return grounds && host.call("crews.task", { crew, id: task.id, status: ending.status, [ending.field]: grounds });
    }),

    "overseer.writeCrewLog": onCrew(async ({ id: crew, name }) => {
      const title = `Write in the log of ${name}`;
      const chosen = await pick(LOG_KINDS, { title });
      const text = chosen && (await ask({ title, prompt: chosen.detail }));
      return text && host.call("crews.log", { crew, kind: chosen.entry, text });
    }),

    "overseer.setCrewBudget": onCrew(async ({ id: crew, name, budget, spent }) => {
      if (!budget) return tell("info", "Its budget comes with its plan. Ask for it on that card.");
      const askFor = (unit: "dollars" | "tokens") =>
        ask({
          title: `How many ${unit} may the mission of ${name} use?`,
          value: String(budget[unit]),
          prompt: `It has used ${amountText(spent[unit], unit)}.`,
          validateInput: (typed) => amount(unit).safeParse(typed).error?.issues[0]?.message,
        });
      const dollars = await askFor("dollars");
      const tokens = dollars && (await askFor("tokens"));
      return tokens && host.call("crews.set", { crew, budget: dollars, tokens });
    }),

    "overseer.chooseCrewMembers": onCrew(async ({ id: crew, name, members }) => {
      const others = (await host.call("agents.list", {})).items.filter(
        ({ id, kind }) => kind === "agent" && id !== crew,
      );
      if (others.length === 0) return tell("info", "There is no other standing agent. Make one with New Agent.");
      const items = others.map(({ id, name: label }) => ({ id, label, picked: members.includes(label) }));
      const chosen = await pickMany(items, { title: `Standing agents that are members of ${name}` });
      return chosen && host.call("crews.set", { crew, members: chosen.map(({ id }) => id) });
    }),

    "overseer.reworkPart": onCrew(async ({ id: crew, name, domains, stage }) => {
      const resting = domains.filter(({ state }) => state === "stuck" || state === "verified");
      const parts = [
        ...resting.map((part) => ({ label: part.name, description: part.state, domain: part.name })),
        ...(stage === "stuck" ? [{ label: "The parts together", description: stage, domain: undefined }] : []),
      ];
      if (parts.length === 0) return tell("info", `Every part of ${name} is waiting or at work.`);
      const part = await pick(parts, { title: "Rework which part?" });
      const chosen = part && (await pick(part.domain ? REWORKS : [REWORKS[1]], { title: part.label }));
      if (!chosen) return;
      const { action } = chosen;
      const text = action === "show" ? "" : await ask({ title: part.label, prompt: "Any advice? You may give none." });
      if (text === undefined) return;
      const { diff } = await host.call("crews.rework", {
        crew,
        domain: part.domain,
        action,
        text: text.trim() || undefined,
      });
      // It comes fenced, as a lead gets it.
      const content = diff?.split("\n").slice(1, -1).join("\n");
      if (diff)
        await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: "diff" }));
    }),
  };
}
