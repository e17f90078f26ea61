import { oneLine, plainText } from "../overseer/base/text";
import type { Removal } from "../overseer/install/traces";

const WIDEST_CELL = 100;

/** Agents' text passes through here, so no control sequence in it reaches the person's terminal. */
export function print(text: string): void {
  process.stdout.write(`${plainText(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`overseer: ${plainText(text)}\n`);
}

export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(
    `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`,
  );
}

export function printTable(rows: (string | null)[][]): void {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell ?? "", WIDEST_CELL)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
}

export function printRemoval({ removed, kept }: Removal): void {
  for (const path of removed) print(`Removed ${path}`);
  for (const { path, reason } of kept) printError(`Kept ${path}: ${reason}`);
  if (removed.length + kept.length === 0) print("Nothing is installed outside the home.");
}

export function indented(text: string): string {
  return text.replace(/^/gm, "    ");
}
