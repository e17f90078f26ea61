import type { Card } from "../../overseer/inbox/card";

/** A path as the editor shows one: from the project's root, when it lies within. */
export function shortPath(path: string, project: string | null): string {
  const isWithin = project !== null && path.startsWith(project) && /[\\/]/.test(path.charAt(project.length));
  return isWithin ? path.slice(project.length + 1) : path;
}

/** Only an edit's path is shortened. A command must read exactly as it would run. */
export function titleOf({ title, evidence: [first], project }: Card): string {
  const path = first?.type === "diff" ? first.path : null;
  return path ? title.replace(path, () => shortPath(path, project)) : title;
}
