import { version } from "../../../package.json";

export const VERSION: string = version;

/** Rises only when a client and a host can no longer understand each other. */
export const PROTOCOL = 1;

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
