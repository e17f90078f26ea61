import * as vscode from "vscode";
import * as z from "zod/mini";
import type { Row } from "./tree-items";

// The editor's own type for a tree's rows is emptied on its way to another tree.
const SESSIONS = "application/vnd.overseer.sessions";
const sessionIds = z.array(z.string());

export const draggingSessions: vscode.TreeDragAndDropController<Row> = {
  dragMimeTypes: [SESSIONS],
  dropMimeTypes: [],
  handleDrag(rows, transfer) {
    const sessions = rows.flatMap(({ session }) => session ?? []);
    transfer.set(SESSIONS, new vscode.DataTransferItem(JSON.stringify(sessions)));
  },
};

/** The host says why not, if the row is no running overseer or the session cannot be assigned. */
export const droppingOnOverseers: vscode.TreeDragAndDropController<Row> = {
  dragMimeTypes: [],
  // Naming ours here would have the editor put an empty value of it first.
  dropMimeTypes: ["application/vnd.code.tree.overseer.sessions"],
  async handleDrop(target, transfer) {
    const dragged = await transfer.get(SESSIONS)?.asString();
    if (!dragged || !target?.agent) return;
    for (const session of sessionIds.parse(JSON.parse(dragged)))
      await vscode.commands.executeCommand("overseer.assignSession", { session, agent: target.agent });
  },
};
