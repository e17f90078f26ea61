import { z } from "zod";
import type { Contract } from "../audit/contract";
import type { Session } from "../sessions/session";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";
import type { Trust, Windows } from "../windows/windows";
import { holds, realPath } from "./checkout";

export const projectAuditTables = ["CREATE TABLE audit_projects (project TEXT PRIMARY KEY, settings TEXT NOT NULL)"];

export const projectAudit = z.object({
  /** Shell commands, run at the checkout's root. */
  verify: z.array(z.string()).default([]),
  /** The project's consent: its commands run after each turn, and an agent's own flaws go straight back to it. */
  automatic: z.boolean().default(false),
  /** Rules that are waived everywhere in it. */
  allow: z.array(z.string()).default([]),
  forbidApiBreakage: z.boolean().default(false),
});
export type ProjectAudit = z.infer<typeof projectAudit>;

const settingsRow = z.object({ settings: jsonColumn(projectAudit) });

/** What the person set for each project's audits. It is in the store, where no agent's edit reaches. */
export class ProjectAudits {
  constructor(private readonly needs: { store: Store; windows: Windows; trust(): Trust }) {}

  read(project: string | null): ProjectAudit {
    const row = this.needs.store.get(settingsRow, "SELECT settings FROM audit_projects WHERE project = ?", [project]);
    return row?.settings ?? projectAudit.parse({});
  }

  write(project: string, settings: ProjectAudit): void {
    this.needs.store.run("INSERT OR REPLACE INTO audit_projects VALUES (?, ?)", [project, JSON.stringify(settings)]);
  }

  contractFor(project: string | null, waivers: Contract["waivers"] = []): Contract {
    const { verify, allow, forbidApiBreakage } = this.read(project);
    const everywhere = allow.map((rule) => ({ rule, reason: "The person waived it for this project." }));
    return {
      verify,
      waivers: [...everywhere, ...waivers.map((waiver) => ({ ...waiver, reason: "The person waived it." }))],
      forbidden: forbidApiBreakage ? ["API breakage"] : [],
    };
  }

  /** One trusted window vouches for nothing that another has open as untrusted. */
  isTrusted(root: string, session?: Pick<Session, "terminal">): boolean {
    const { windows, trust } = this.needs;
    const untrusted = windows.reports().filter((report) => !report.trusted);
    const isOpenUntrusted = untrusted.some(
      ({ folders = [], terminals }) =>
        terminals.includes(session?.terminal ?? 0) ||
        folders.map(realPath).some((folder) => holds(folder, root) || holds(root, folder)),
    );
    return trust() === "trusted" && !isOpenUntrusted;
  }
}
