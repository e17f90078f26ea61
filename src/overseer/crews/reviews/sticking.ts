import { z } from "zod";
import { OverseerError } from "../../base/errors";

/** What can make a fix stick: a move made now, a check, a change to the playbook, or a card for the person. */
export const sticksBy = z.enum(["move", "check", "playbook", "card"]);

const NAMES_ONE = new RegExp(`^[\\s*_\`]*(?:${sticksBy.options.join("|")})[\\s*_\`]*[:–—-][\\s*_\`]*[^\\s*_\`]`, "i");

/** A finding is accepted only with proof that says what keeps it from coming back. */
export function requireSticking(proof: string): void {
  if (NAMES_ONE.test(proof)) return;
  throw new OverseerError(
    "invalid",
    'proof: say what makes the fix stick. Begin with "move:", "check:", "playbook:" or "card:".',
  );
}
