import { basename } from "node:path";
import * as vscode from "vscode";
import type { InputOf } from "../../overseer/api/operations";
import type { HostAccess } from "../host-access";
import { ask, pick, pickMany } from "../prompts";
import { chooseModel, knownProjects, reviewDisclosure } from "./first-start";
import { chooseRhythm } from "./overseer-rhythm";
import { liveSessions, pickSession, sessionItem } from "./session-picks";

type Draft = InputOf<"agents.create">;
/** Resolves to what it adds to the draft, or to undefined when the person cancels. */
type Step = (host: HostAccess, draft: Draft) => Promise<Draft | undefined>;

const asking = (step: string) => ({ title: `New Overseer: ${step}` });

const scopeStep: Step = async (host, draft) => {
  const { projects } = await host.call("overseers.disclosure", {});
  const taken = (await host.call("agents.list", {})).items.map(({ project }) => project);
  const barred = new Set([...taken, ...projects.filter(({ isLeftOut }) => isLeftOut).map(({ path }) => path)]);
  const free = knownProjects(projects.map(({ path }) => path)).filter(({ description }) => !barred.has(description));
  const items = [
    { label: "Just the sessions that I choose", project: null },
    ...free.map(({ label, description }) => ({ label: `The project ${label}`, description, project: description })),
    ...(draft.name ? [] : [{ label: "Use an existing session as a template…", project: undefined }]),
  ].sort((one, other) => Number(other.project === draft.project) - Number(one.project === draft.project));
  const chosen = await pick(items, asking("what does it watch?"));
  if (!chosen || chosen.project !== undefined) return chosen && { project: chosen.project };
  const session = await pickSession(host, asking("which session is the template?").title);
  const template = session === undefined ? undefined : await host.call("overseers.template", { session });
  const scope = template && (await scopeStep(host, template));
  return scope && { ...template, ...scope };
};

const purposeStep: Step = async (_host, draft) => {
  const purpose = await ask({
    ...asking("what is it for?"),
    value: draft.purpose ?? "",
    placeHolder: "Watch the billing pipeline and flag anomalies",
    prompt: "It is titled after this until you name it. You may leave it empty.",
  });
  return purpose === undefined ? undefined : { purpose: purpose.trim() || null };
};

const nameStep: Step = async (host, draft) => {
  if (!draft.name) return {};
  const taken = (await host.call("agents.list", {})).items.map(({ name }) => name.toLowerCase());
  const name = await ask({
    ...asking("its name"),
    value: draft.name,
    validateInput: (typed) => (taken.includes(typed.trim().toLowerCase()) ? "An agent has that name already." : null),
  });
  return name === undefined ? undefined : { name: name.trim() || null };
};

const sessionsStep: Step = async (host, { project }) => {
  const { projects } = await host.call("overseers.disclosure", {});
  const isBarred = (path: string | null) =>
    path === project || projects.some((each) => each.path === path && each.isLeftOut);
  const sessions = (await liveSessions(host)).filter(
    (each) => each.mark !== "ignore" && !(each.project && isBarred(each.project)),
  );
  if (sessions.length === 0) return {};
  const placeHolder = "They move to it once it is running. You may choose none.";
  const step = project ? `any sessions outside ${basename(project)}?` : "which sessions?";
  const chosen = await pickMany(sessions.map(sessionItem), {
    ...asking(step),
    placeHolder,
  });
  return (
    chosen && { sessions: chosen.map(({ session }) => ({ session: session.id, watcher: session.watcher?.id ?? null })) }
  );
};

const rhythmStep: Step = async (host) => {
  const heartbeatMinutes = await chooseRhythm(host, asking("how often does it look around?").title);
  return heartbeatMinutes === undefined ? undefined : { heartbeatMinutes };
};

const startStep: Step = async (host, { name, heartbeatMinutes }) => {
  // The global overseer's backend is the one that is known to work.
  const { backend, settings } = await host.call("agents.get", { agent: "global" });
  const { budget, turns, interruptBudget } = (await host.call("settings.get", {})).settings;
  const limits = `It pauses at $${budget} or ${turns} turns a day, and notifies you at most ${interruptBudget} times.`;
  const { cost } = await host.call("checkIns.estimate", { heartbeatMinutes });
  const items = [
    { label: "Start watching", description: `on ${backend}`, detail: limits, start: true },
    { label: "Save without starting", detail: "It costs nothing until you switch it on.", start: false },
  ].filter(({ start }) => !start || vscode.workspace.isTrusted);
  const chosen = await pick(items, { ...asking("start it?"), placeHolder: `Check-ins: ${cost}` });
  if (!chosen?.start) return chosen && { backend: settings.backend };
  const replies = await reviewDisclosure(host, name ?? "the new overseer", { backend });
  const model = replies && (await chooseModel(host, backend));
  return model === undefined ? undefined : { backend: settings.backend, replies, model, start: true };
};

/** Nothing is created until the last step, so an abandoned one changes nothing. */
export async function newOverseer(host: HostAccess): Promise<void> {
  const draft: Draft = { kind: "overseer" };
  for (const step of [scopeStep, purposeStep, nameStep, sessionsStep, rhythmStep, startStep]) {
    const added = await step(host, draft);
    if (!added) return;
    Object.assign(draft, added);
  }
  const { name } = await host.call("agents.create", { ...draft, start: false });
  await vscode.commands.executeCommand("overseer.openHub", { agent: name });
  if (draft.start) await vscode.commands.executeCommand("overseer.startAgent", { agent: name, isReviewed: true });
}
