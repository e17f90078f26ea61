import * as vscode from "vscode";
import { assigningChanged } from "./assign-changed";
import type { Row } from "./tree-items";

/** A view of rows without children. They are made only when they may have changed, and are in sight or asked for. */
export class FlatTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  readonly set: (values: Partial<vscode.TreeView<Row>>) => void;
  private sources: unknown[] = [];
  private makeRows: () => Row[] = () => [];
  private rows: Row[] | undefined;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(id: string, options: Omit<vscode.TreeViewOptions<Row>, "treeDataProvider"> = {}) {
    this.view = vscode.window.createTreeView(id, { ...options, treeDataProvider: this });
    this.set = assigningChanged(this.view);
  }

  getChildren(parent?: Row): Row[] {
    if (parent) return [];
    this.rows ??= this.makeRows();
    return this.rows;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  /** `sources` is all that the rows are made from. */
  show(sources: unknown[], makeRows: () => Row[]): void {
    if (sources.every((source, index) => source === this.sources[index])) return;
    [this.sources, this.makeRows] = [sources, makeRows];
    const rows = this.view.visible ? makeRows() : undefined;
    // A redraw closes the hover that the person may be reading, so there is none without a change.
    if (rows && JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.changes.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }
}
