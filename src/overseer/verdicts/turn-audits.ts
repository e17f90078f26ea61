import { codeOf, messageOf } from "../base/errors";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import { KEEPER, type Ledger } from "../ledger/ledger";
import type { Sandbox } from "../sandbox/rules";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import { attribute } from "./attribution";
import type { Auditor } from "./auditor";
import type { Baselines } from "./baselines";
import type { Freshness } from "./freshness";
import type { ProjectAudits } from "./projects";
import type { Rejections } from "./rejections";
import type { Judgment, Watch, Watches } from "./watches";
import { sentenceOf } from "./wording";

const AT_ONCE = 4;

interface Needs {
  store: Store;
  log: Log;
  ledger: Ledger;
  settings: Settings;
  sessions: Sessions;
  env: NodeJS.ProcessEnv;
  watches: Watches;
  projectAudits: ProjectAudits;
  auditor: Auditor;
  baselines: Baselines;
  freshness: Freshness;
  rejections: Rejections;
  /** Its tests are code that it wrote, so they run where it does. */
  sandboxOf(session: Session): Sandbox | undefined;
}

const flawsOf = (judgment: Judgment | null) =>
  JSON.stringify(judgment?.findings.map(({ rule, file, issue, isOwn }) => [rule, file, issue, isOwn]));

/** Audits each session that has ended a turn, against its baseline. The keeper starts an audit, and never waits for it. */
export class TurnAudits {
  private readonly underWay = new Set<string>();

  constructor(private readonly needs: Needs) {}

  reconcile(): void {
    const { log, sessions, watches } = this.needs;
    for (const watch of watches.where("asked > judged AND baseline IS NOT NULL")) {
      const session = sessions.find(watch.id);
      if (!session || this.underWay.has(watch.id) || this.underWay.size >= AT_ONCE) continue;
      this.underWay.add(watch.id);
      this.audit(watch, session)
        .catch((error: unknown) => log("warn", `A verdict was not saved: ${messageOf(error)}`))
        .finally(() => this.underWay.delete(watch.id));
    }
  }

  private async audit(watch: Watch, session: Session): Promise<void> {
    const { store, sessions, watches, auditor, freshness } = this.needs;
    try {
      const judgment = session.mark === "ignore" ? undefined : await this.judge(watch, session);
      const tree = judgment && (await freshness.look(watch.root));
      if (auditor.isStopped) return;
      store.transaction(() => {
        this.settle(watch, judgment);
        if (judgment) freshness.show(watch.root, tree);
      });
    } catch (error) {
      // The next host finds it still owed.
      if (auditor.isStopped) return;
      const lostBaseline = codeOf(error) === "not-found" && { baseline: null };
      store.transaction(() => {
        watches.update(watch.id, { judged: watch.asked, judgment: null, sendBack: null, ...lostBaseline });
        sessions.update(watch.id, {
          verdict: "unjudged",
          verdictDetail: `The audit could not judge: ${messageOf(error)}`,
        });
      });
    }
  }

  private hasConsent({ root }: Watch, session: Session): boolean {
    const { settings, projectAudits } = this.needs;
    return (
      projectAudits.read(session.project).automatic && projectAudits.isTrusted(root, session) && !settings.read().paused
    );
  }

  /** Undefined when there is no change to judge. */
  private async judge(watch: Watch, session: Session): Promise<Judgment | undefined> {
    const { env, watches, projectAudits, auditor, baselines } = this.needs;
    const baseline = watch.baseline ?? undefined;
    const contract = projectAudits.contractFor(session.project, watch.waivers);
    const runCommands = this.hasConsent(watch, session);
    const terms = digest(JSON.stringify([contract, runCommands, [...watches.editsIn(watch).own]]));
    const tree = await auditor.currentTree(watch.root);
    if (tree === baseline?.tree) return undefined;
    // A failed command is run again, since its cause may lie outside the tree.
    const stands = watch.judgment?.terms === terms && !watch.judgment.findings.some(({ file }) => file === null);
    if (stands && watch.judgment?.trees.includes(tree)) return watch.judgment;
    const request = { repo: watch.root, baseline, contract, runCommands, env, logFolder: baselines.newLogFolder() };
    const confinement = { sandbox: this.needs.sandboxOf(session) };
    return attribute(await auditor.audit({ ...request, confinement }), watches.editsIn(watch), terms);
  }

  private settle(audited: Watch, judgment: Judgment | undefined): void {
    const { ledger, sessions, watches, rejections } = this.needs;
    const { id, asked } = audited;
    watches.update(id, { judged: asked });
    const [watch, session] = [watches.find(id), sessions.find(id)];
    // Another turn has ended meanwhile, and its audit is the one that counts.
    if (!watch || !session || watch.asked > asked) return;
    watches.update(id, { judgment: judgment ?? null, isReworked: false });
    if (!judgment) sessions.update(id, { verdict: null, verdictDetail: null });
    else if (judgment !== audited.judgment) {
      const action = judgment.status === "rejected" ? "audit.rejected" : "audit.passed";
      const about = { summary: session.name, detail: sentenceOf(judgment), sessionId: id };
      ledger.record({ actor: KEEPER, action, reason: "It ended a turn with changes.", ...about });
    }
    if (judgment?.status !== "rejected") {
      watches.update(id, { sendBack: null, rounds: 0 });
      rejections.withdraw(id, judgment ? "A later audit passed." : "The changes are gone.");
      return;
    }
    const isNews = watch.isReworked || flawsOf(judgment) !== flawsOf(watch.judgment) || rejections.isOpen(id);
    if (!isNews || watch.sendBack) return;
    rejections.raiseOrSendBack(session, { ...watch, judgment }, judgment, this.hasConsent(watch, session));
  }
}
