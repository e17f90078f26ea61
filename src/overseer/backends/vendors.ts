import type { Model } from "./backend";
import { type CustomBackends, requireKnownBackend } from "./catalog";

const VENDORS: Record<string, string> = {
  claude: "Anthropic, or the provider that Claude Code is set up to use",
  codex: "OpenAI, or the provider that Codex is set up to use",
  gemini: "Google, through Gemini CLI",
  opencode: "the provider of the model that OpenCode is set to use",
  editor: "the provider of the editor's language model",
};

/** Who gets what is sent to a backend, as far as we can know. */
export function vendorOf(name: string, custom: CustomBackends): string {
  const { command } = requireKnownBackend(name, custom);
  return (
    (!Object.hasOwn(custom, name) && VENDORS[name]) || `your backend "${name}" (${command}), and any model that it uses`
  );
}

// No backend lists prices, so this goes by the words that vendors name their smallest models with, cheapest first.
const SMALL = ["nano", "lite", "haiku", "mini", "flash", "small"];

const FAMILIES = [
  ["claude", "opus", "sonnet", "haiku", "anthropic"],
  ["codex", "gpt", "openai"],
  ["gemini", "google"],
];

const wordsOf = (text: string) => text.toLowerCase().split(/[^a-z]+/);

export function cheapestOf(models: Model[]): Model | undefined {
  return SMALL.map((word) => models.find(({ id, name }) => wordsOf(`${id} ${name}`).includes(word))).find(Boolean);
}

/** Equal for one vendor's models, going by the model's name, or failing that by the backend's. */
export function familyOf(backend: string, model: string | null): string {
  const named = (text: string) => FAMILIES.find((words) => wordsOf(text).some((word) => words.includes(word)))?.[0];
  return named(model ?? "") ?? named(backend) ?? backend;
}
