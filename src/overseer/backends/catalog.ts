import { z } from "zod";
import { boundedRecord } from "../base/bounded-record";
import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import type { Backend } from "./backend";
import { claude } from "./claude";
import { codex } from "./codex";
import { EDITOR_BACKEND } from "./editor";
import { gemini } from "./gemini";
import { opencode } from "./opencode";

const BUILT_IN = new Map(Object.entries({ claude, codex, gemini, opencode, editor: EDITOR_BACKEND }));

const argument = z
  .string()
  .max(LIMITS.text)
  .regex(/^[^\0]*$/, "must not hold a NUL character");

export const customBackends = boundedRecord(
  z.string(),
  z.strictObject({
    command: argument.trim().min(1, "must not be empty"),
    args: z.array(argument).max(100).optional(),
    env: boundedRecord(z.string().regex(/^[^=\0]+$/), argument).optional(),
  }),
).superRefine((backends, context) => {
  for (const name of Object.keys(backends).filter((each) => !/^[a-z0-9][\w.-]{0,63}$/i.test(each))) {
    context.addIssue({
      code: "custom",
      path: [name],
      message: "a name takes letters, digits, dots, dashes and underscores",
    });
  }
});
export type CustomBackends = z.infer<typeof customBackends>;

export function backendNames(custom: CustomBackends): string[] {
  return [...new Set([...BUILT_IN.keys(), ...Object.keys(custom)])];
}

/** A custom backend that takes a built-in one's name keeps its quirks, and changes only how it is started. */
export function requireKnownBackend(name: string, custom: CustomBackends): Backend {
  const builtIn = BUILT_IN.get(name);
  const own = Object.hasOwn(custom, name) ? custom[name] : undefined;
  if (own) {
    return {
      label: name,
      signInAdvice: `Sign in to "${own.command}" in a terminal.`,
      ...(builtIn !== EDITOR_BACKEND && builtIn),
      command: own.command,
      args: own.args ?? builtIn?.args ?? [],
      env: { ...builtIn?.env, ...own.env },
      installAdvice: `Install it, or correct customBackends.${name}.command with "overseer config".`,
      installCommand: undefined,
      pinnedPackage: undefined,
      signInArgs: undefined,
    };
  }
  if (builtIn) return builtIn;
  const known = backendNames(custom).join(", ");
  throw new OverseerError(
    "invalid",
    `backend: there is no backend "${oneLine(name, 80)}". Choose from ${known}, or add it to customBackends.`,
  );
}
