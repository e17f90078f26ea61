import { basename } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import { PERMISSION_LOOKS } from "../looks";
import { tell } from "../messages";
import { ask, pick } from "../prompts";
import { knownProjects } from "./first-start";
import { asking, type Draft, type Step, startStep } from "./new-agent-start";

const jobStep: Step = async () => {
  const purpose = await ask({
    ...asking("what is its job?"),
    placeHolder: "Keep the dependencies current",
    prompt: "You can say more in its chat, or leave this empty and say it all there.",
  });
  return purpose === undefined ? undefined : { purpose: purpose.trim() || null };
};

const workspaceStep: Step = async ({ settings }) => {
  const items = [
    ...knownProjects([]).map((item) => ({ ...item, workspace: item.description })),
    {
      label: settings.workspace ? basename(settings.workspace) : "Its own folder",
      description: "the default",
      workspace: null,
    },
    { label: "Another folder…", workspace: undefined },
  ];
  const chosen = await pick(items, asking("where does it work?"));
  if (!chosen || chosen.workspace !== undefined) return chosen && { workspace: chosen.workspace };
  const [folder] = (await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false })) ?? [];
  return folder && { workspace: folder.fsPath };
};

const permissionsStep: Step = async ({ settings }) => {
  const items = (["ask", "worktree", "all"] as const)
    .map((each) => ({ ...PERMISSION_LOOKS[each], permissions: each === settings.permissions ? null : each }))
    .sort((one, other) => Number(other.permissions === null) - Number(one.permissions === null));
  const chosen = await pick(items, asking("what may it do unasked?"));
  return chosen && { permissions: chosen.permissions };
};

/** Nothing is created until the last step, so an abandoned one changes nothing. */
export async function newAgent(host: HostAccess): Promise<void> {
  const fleet = await host.call("settings.get", {});
  const taken = (await host.call("agents.list", {})).items.map(({ name }) => name.toLowerCase());
  const draft: Draft = { kind: "agent" };
  const nameStep: Step = async () => {
    const name = await ask({
      ...asking("its name"),
      prompt: "Leave it empty to have it titled after its job.",
      validateInput: (typed) => (taken.includes(typed.trim().toLowerCase()) ? "An agent has that name already." : null),
    });
    return name === undefined ? undefined : { name: name.trim() || null };
  };
  for (const step of [jobStep, nameStep, workspaceStep, permissionsStep, startStep(host)]) {
    const added = await step(fleet, draft);
    if (!added) return;
    Object.assign(draft, added);
  }
  const create = async (): Promise<{ name: string } | undefined> => {
    try {
      return await host.call("agents.create", { ...draft, start: false });
    } catch (error) {
      if (!messageOf(error).startsWith("name: ")) throw error;
      // The other answers are not lost over a name.
      tell("warning", messageOf(error));
      const renamed = await nameStep(fleet, draft);
      Object.assign(draft, renamed);
      return renamed && create();
    }
  };
  const agent = (await create())?.name;
  if (!agent) return;
  await vscode.commands.executeCommand("overseer.openHub", { agent });
  if (draft.start) await vscode.commands.executeCommand("overseer.startAgent", { agent });
}
