import { join } from "node:path";
import type { Agent } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import { requireKnownBackend } from "../backends/catalog";
import { EDITOR_BACKEND } from "../backends/editor";
import { OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { newId } from "../base/ids";
import { LIMITS } from "../base/limits";
import { fill, oneLine } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import type { workerType } from "../settings/settings";
import type { Store } from "../store/store";
import { type LimitNeeds, requireRoom } from "./limits";
import begin from "./prompts/begin.md";
import told from "./prompts/told.md";
import type { Source } from "./source";
import { jobInWorktree } from "./terms";
import type { Worker } from "./worker";
import { worktreeSettingsOf } from "./worktrees/project-settings";
import type { Worktree } from "./worktrees/worktrees";

export const MOST_UNREAD = 8;

interface Needs extends LimitNeeds {
  home: string;
  store: Store;
  deliveries: Deliveries;
  /** Why whoever ordered this worker has no more use for it. */
  whyUnwanted(worker: Worker): string | undefined;
}

export interface Spawn extends Partial<Pick<Worktree, "contract" | "ungranted" | "holdsOnPass">> {
  type: (typeof workerType.options)[number];
  job: string;
  source: Source;
  /** For its session and its branch. By default the job's first words. */
  name?: string | undefined;
  role?: { backend?: string | undefined; model?: string | undefined; text: string } | undefined;
  /** What its first message opens with, already fenced. */
  context?: string | undefined;
  /** In place of the project's set-up command. */
  setUp?: string | undefined;
  /** False when whoever orders it reads how it ended, and its parent is not to be woken. */
  reportsBack?: boolean;
}

export const slugOf = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\p{N}]{1,15}/gu) ?? ["job"]).slice(0, 4).join("-");

/** Starts an agent's workers and sets them going again, within what the person allows that agent. */
export class Spawning {
  constructor(private readonly needs: Needs) {}

  /** Call it in a transaction, which a refusal undoes. Returns the worker's id. */
  start(parent: Agent, spawn: Spawn): string {
    const { home, store, settings, sessions, workers, worktrees } = this.needs;
    const { type, source, role, contract = {}, ungranted = [], holdsOnPass = false, reportsBack = true } = spawn;
    const [id, slug, fleet] = [newId("worker"), slugOf(spawn.name ?? spawn.job), settings.read()];
    const own = settingsInForce(parent, fleet);
    const backend = role?.backend ?? own.backend;
    if (requireKnownBackend(backend, fleet.customBackends) === EDITOR_BACKEND)
      throw new OverseerError("refused", "The editor's models cannot reach files. Name another backend in a roleFile.");
    const { project, base } = source;
    const isReadOnly = type === "reviewer";
    const worktree = {
      ...{ id, project, base, contract, ungranted, holdsOnPass, source: source.folder, isCopy: base === null },
      folder: join(homePaths(home).worktrees(parent.id), id),
      branch: `overseer/${slug}-${id.slice(-8)}`,
      setUp: spawn.setUp ?? worktreeSettingsOf(store, project).setUp,
    };
    requireRoom(this.needs, parent, type, isReadOnly ? undefined : worktree);
    const job = [role?.text, spawn.job].filter(Boolean).join("\n\n");
    const order = {
      ...{ purpose: type, backend, isReadOnly, project, reportsBack, operations: ["workers.update"] },
      name: sessions.freeName(`${parent.name}/${slug}`, project),
      model: role?.model ?? (backend === own.backend ? own.model : null),
      folder: isReadOnly ? source.folder : worktree.folder,
      job: isReadOnly ? job : jobInWorktree(job, worktree),
      opening: [spawn.context, begin.trim()].filter(Boolean).join("\n\n"),
      reason: `${parent.name} ordered it: ${oneLine(spawn.job, LIMITS.title)}`,
    };
    const worker = workers.get(workers.add(parent, order, id));
    sessions.update(worker.sessionId, { subject: oneLine(spawn.job, LIMITS.title) });
    if (isReadOnly) return id;
    worktrees.add(worktree);
    workers.moveTo(worker, "preparing");
    return id;
  }

  /** A running one reads it at once. Any other carries on in the same session and folder, with its rounds and time afresh. */
  tell(worker: Worker, who: string, text: string): void {
    const { sessions, deliveries, agents, workers, worktrees } = this.needs;
    const { sessionId, state, purpose } = worker;
    const [worktree, unwanted] = [worktrees.find(worker.id), this.needs.whyUnwanted(worker)];
    if (unwanted) throw new OverseerError("refused", unwanted);
    if (worker.endedAt !== null || state === "held")
      requireRoom(this.needs, agents.get(worker.parent), purpose, worktree);
    if (deliveries.queued(sessionId).length >= MOST_UNREAD)
      throw new OverseerError("refused", `It has yet to read ${MOST_UNREAD} messages. Wait until it has.`);
    deliveries.enqueue({ sessionId, origin: "keeper", text: fill(told, { who, text }), cardId: null });
    worktrees.update(worker, { rejections: 0, passedCommit: null });
    workers.update(worker, { urgentUpdates: 0, wasReminded: false });
    if (state === "running" || state === "preparing") return;
    workers.update(worker, { workedMs: 0 });
    sessions.update(sessionId, { verdict: null, verdictDetail: null, detail: null });
    workers.moveTo(worker, worktree ? "preparing" : "running");
  }
}
