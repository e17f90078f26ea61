import { LIMITS } from "../base/limits";
import { type Backend, BackendFailure } from "./backend";
import { type Diagnosis, kindOfHttpStatus, type TurnEnd } from "./quirks";

const AUTH_REQUIRED = -32000;

/** By the code alone. Some backends pass on their provider's HTTP status as the code. */
export function diagnose({ code }: { code: number }): Diagnosis {
  return { kind: code === AUTH_REQUIRED ? "sign-in" : kindOfHttpStatus(code) };
}

export function failureOf(backend: Backend, { kind, message, resetAt }: Diagnosis, error?: TurnEnd["error"]) {
  if (kind === "sign-in") return new BackendFailure(kind, `${backend.label} is not signed in. ${backend.signInAdvice}`);
  const what =
    kind === "limit"
      ? "has reached a usage limit"
      : kind === "provider"
        ? "has trouble with its provider"
        : "answered with an error";
  const data = error?.data === undefined ? "" : ` ${JSON.stringify(error.data)}`;
  const account = (message ?? `${error?.message ?? "it gave no reason"}${data}`).slice(0, LIMITS.capturedText);
  return new BackendFailure(kind, `${backend.label} ${what}: ${account}`, "", resetAt);
}
