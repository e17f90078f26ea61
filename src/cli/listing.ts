import { type Command, InvalidArgumentError } from "commander";
import { print, printJson } from "./output";

const SHOWN_AS_TEXT = 50;

export interface ListingOptions {
  json?: boolean;
  limit?: number;
}

export function listing(command: Command): Command {
  return command.option("--json", "print one JSON array");
}

/** A listing that grows without end, and so shows only its newest rows as text. */
export function history(command: Command): Command {
  return listing(command).option(
    "--limit <rows>",
    `only the newest rows (default: ${SHOWN_AS_TEXT}, or all with --json)`,
    rowCount,
  );
}

export function rowsWanted({ json, limit }: ListingOptions): number | undefined {
  return limit ?? (json ? undefined : SHOWN_AS_TEXT);
}

export function show<Item>(
  items: Item[],
  { json }: ListingOptions,
  whenEmpty: string,
  asText: (items: Item[]) => void,
): void {
  if (json) printJson(items);
  else if (items.length === 0) print(whenEmpty);
  else asText(items);
}

function rowCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}
