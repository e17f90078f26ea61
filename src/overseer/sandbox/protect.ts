import { z } from "zod";
import { messageOf, OverseerError } from "../base/errors";
import { absolutePath } from "../base/paths";
import { realProtectedPath } from "./rules";

export const protectedPaths = z.array(absolutePath).max(50, "must be at most 50 paths");

/** A misspelt path would protect nothing. */
export async function requireProtectable(paths: string[] | null | undefined): Promise<void> {
  await Promise.all((paths ?? []).map(realProtectedPath)).catch((error: unknown) => {
    throw new OverseerError("invalid", `protect: ${messageOf(error)}`);
  });
}
