import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import * as z from "zod/mini";
import { OverseerError } from "../overseer/base/errors";
import { checkoutOf } from "../overseer/verdicts/checkout";
import { pick } from "./prompts";

/** What the Source Control menu passes. */
const sourceControl = z.object({ rootUri: z.object({ fsPath: z.string() }) });

/** The repository that a menu was opened on, the only one in the workspace, or the one that the person picks. */
export async function pickRepository(argument: unknown): Promise<string | undefined> {
  const given = sourceControl.safeParse(argument).data?.rootUri.fsPath;
  if (given) return given;
  const folders = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) =>
    uri.scheme === "file" ? [uri.fsPath] : [],
  );
  const nested = folders
    .flatMap((folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []))
    .filter((folder) => existsSync(join(folder, ".git")));
  const file = vscode.window.activeTextEditor?.document.uri;
  const ofOpenFile = file?.scheme === "file" ? [dirname(file.fsPath)] : [];
  const roots = [...new Set([...ofOpenFile, ...folders, ...nested].flatMap((folder) => checkoutOf(folder) ?? []))];
  if (roots.length === 0)
    throw new OverseerError("not-found", "There is no git repository here. Open a folder in one.");
  if (roots.length === 1) return roots[0];
  const items = roots.map((root) => ({ label: basename(root), description: root }));
  return (await pick(items, { placeHolder: "Which repository?" }))?.description;
}
