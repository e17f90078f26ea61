import { basename } from "node:path";
import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { isCancellation } from "../progress";
import { confirm, pick, pickMany } from "../prompts";

const ANSWER = "Answer for Me";
const SUGGEST = "Suggest Answers";
const LEAVE_OUT = "Leave Projects Out…";

/** Shows what an overseer will send to which vendor. Resolves to how it is to reply, or undefined if cancelled. */
export async function reviewDisclosure(host: HostAccess, name: string, of: { agent?: string; backend?: string }) {
  for (;;) {
    const { text, projects } = await host.call("overseers.disclosure", of);
    const leftOut = projects.filter(({ isLeftOut }) => isLeftOut).map(({ path }) => basename(path));
    const detail = [
      text,
      leftOut.length > 0 ? `Left out: ${leftOut.join(", ")}.` : "No project is left out.",
      "It can answer routine questions itself, or suggest answers that you send with one click.",
    ].join("\n\n");
    const chosen = await confirm("info", `Switch on ${name}?`, detail, ANSWER, SUGGEST, LEAVE_OUT);
    if (chosen !== LEAVE_OUT) return chosen && (chosen === ANSWER ? "answer" : "suggest");
    await chooseLeftOut(host);
  }
}

export async function chooseLeftOut(host: HostAccess): Promise<void> {
  const { projects } = await host.call("overseers.disclosure", {});
  const { leftOutProjects } = (await host.call("settings.get", {})).settings;
  const items = knownProjects(projects.map(({ path }) => path)).map((item) => ({
    ...item,
    picked: leftOutProjects.includes(item.description),
  }));
  const title = "Projects of which nothing reaches any overseer";
  const chosen = await pickMany(items, { title });
  if (chosen)
    await host.call("settings.set", { key: "leftOutProjects", value: chosen.map((item) => item.description) });
}

/** This window's folders, then the projects that the host has seen. */
export function knownProjects(seen: string[]) {
  const open = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
  const paths = new Set([...open.map(({ uri }) => uri.fsPath), ...seen]);
  return [...paths].map((path) => ({ label: basename(path), description: path }));
}

/** Offers the cheapest first, if one can be told. Null is the default, and undefined means cancelled. */
export async function chooseModel(host: HostAccess, backend: string): Promise<string | null | undefined> {
  // A backend that cannot list them has its say when it starts.
  const listed = await host.call("models.list", { backend }).catch((error: unknown) => {
    if (isCancellation(error)) throw error;
  });
  const [cheapest, ...others] = listed?.items ?? [];
  if (!cheapest || !listed?.cheapest) return null;
  const items = [
    { label: cheapest.name, description: "cheapest, and enough for routine questions", id: cheapest.id },
    { label: "Default", description: `as ${backend} is set up`, id: null },
    ...others.map(({ id, name }) => ({ label: name, description: id, id })),
  ];
  return (await pick(items, { title: "Which model?" }))?.id;
}

/** Resolves to whether to go ahead. An overseer that has been on before is not asked about again. */
export async function reviewFirstStart(host: HostAccess, agent: string): Promise<boolean> {
  if (!(await host.call("overseers.disclosure", { agent })).isFirstStart) return true;
  const { name, backend, inForce } = await host.call("agents.get", { agent });
  const replies = await reviewDisclosure(host, name, { agent });
  const model = replies && (inForce.model ? null : await chooseModel(host, backend));
  if (model === undefined) return false;
  await host.call("agents.set", { agent, ...(replies !== inForce.replies && { replies }), ...(model && { model }) });
  return true;
}
