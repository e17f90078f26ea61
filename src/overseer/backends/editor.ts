import type { Backend } from "./backend";

/** It has no program. A window makes each call of the model. */
export const EDITOR_BACKEND: Backend = {
  label: "The editor",
  command: "",
  args: [],
  env: {},
  installAdvice: "Open a trusted window in which an extension provides one, such as GitHub Copilot Chat.",
  signInAdvice: "Sign in to the model's provider, and allow Overseer to use it when the editor asks.",
};
