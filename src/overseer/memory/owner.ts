/** Whose memory it is: an agent by its id, a project by its path, or a crew by its id. */
export type Owner = `${"agent" | "project" | "crew"}:${string}`;

export const agentOwner = (id: string): Owner => `agent:${id}`;
export const projectOwner = (path: string): Owner => `project:${path}`;

export function isOwner(text: unknown): text is Owner {
  return typeof text === "string" && /^(?:agent|project|crew):./s.test(text);
}

export function keyOf(owner: Owner): string {
  return owner.slice(owner.indexOf(":") + 1);
}

export function isProjects(owner: Owner): boolean {
  return owner.startsWith("project:");
}
