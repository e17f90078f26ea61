/** How this window stands with the host. Anything but `connected` comes with a sentence for the person. */
export type LinkStatus =
  | { state: "connected"; storageRefusal?: string }
  | { state: "connecting" | "not-responding" | "other-version" | "failed"; message: string };
