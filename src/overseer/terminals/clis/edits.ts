import { LIMITS } from "../../base/limits";

/** The tools that write files, in the four CLIs. What a shell command writes has no known author. */
const EDITING_TOOLS = /^(edit|multiedit|notebookedit|write|write_file|replace|apply_patch|patch)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a finished tool call wrote, as the fields of its event. */
export function editedBy(tool = "", input: Record<string, unknown> = {}): { edited?: string[] } {
  const patch = input.command ?? input.patchText;
  const isPatch = typeof patch === "string" && /^\s*(\*\*\* Begin Patch|apply_patch\b)/.test(patch);
  if (!EDITING_TOOLS.test(tool) && !isPatch) return {};
  const named = isPatch
    ? [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim())
    : [input.file_path, input.filePath, input.notebook_path];
  const edited = named.filter(
    (path): path is string => typeof path === "string" && path !== "" && path.length <= LIMITS.path,
  );
  return { edited: edited.slice(0, LIMITS.editedFiles) };
}
