import type { SqlValue, Store } from "./store";

type Fields = Record<string, SqlValue | undefined>;

const knownColumns = new Map<string, string>();

function columnOf(field: string): string {
  const known = knownColumns.get(field);
  if (known) return known;
  const column = field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  knownColumns.set(field, column);
  return column;
}

// Field names come from the code and never from a caller, so they may be spliced into SQL.
function columnsOf(fields: Fields): { columns: string[]; values: SqlValue[] } {
  const [columns, values]: [string[], SqlValue[]] = [[], []];
  for (const name in fields) {
    const value = fields[name];
    if (value === undefined) continue;
    columns.push(columnOf(name));
    values.push(value);
  }
  return { columns, values };
}

export function insertRow(store: Store, table: string, fields: Fields): void {
  const { columns, values } = columnsOf(fields);
  store.run(`INSERT INTO ${table} (${columns.join()}) VALUES (${"?,".repeat(columns.length - 1)}?)`, values);
}

/** Sets the given fields of the row with this id. Values that it has already cost no write. Returns whether any was new. */
export function updateRow(store: Store, table: string, id: string, fields: Fields): boolean {
  const { columns, values } = columnsOf(fields);
  if (columns.length === 0) return false;
  const assignments = columns.map((column, index) => `${column} = ?${index + 2}`).join(", ");
  const differences = columns.map((column, index) => `${column} IS NOT ?${index + 2}`).join(" OR ");
  return store.run(`UPDATE ${table} SET ${assignments} WHERE id = ?1 AND (${differences})`, [id, ...values]) > 0;
}

/** Turns each list or object into the text of a JSON column. */
export function withJson(fields: Record<string, object | SqlValue | undefined>): Fields {
  const entries = Object.entries(fields);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, value && typeof value === "object" ? JSON.stringify(value) : value]),
  );
}
