import { OverseerError } from "../base/errors";
import type { Contract } from "./contract";
import { ENGINE_RULES } from "./engine-rules";
import { RULES } from "./rules/catalog";

export function ruleIds(): string[] {
  return [...Object.values(ENGINE_RULES), ...RULES].map((rule) => rule.id);
}

export function whyNotWaivable(rule: string): string | undefined {
  if (rule === ENGINE_RULES.verify.id) return `"${rule}" cannot be waived. Leave the command out instead.`;
  if (ruleIds().includes(rule)) return undefined;
  return `there is no rule "${rule}". The rules are ${ruleIds().join(", ")}.`;
}

export function checkWaivers({ waivers = [] }: Contract): void {
  for (const { rule } of waivers) {
    const fault = whyNotWaivable(rule);
    if (fault) throw new OverseerError("invalid", `Cannot waive: ${fault}`);
  }
}
