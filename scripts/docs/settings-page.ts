import { z } from "zod";
import manifest from "../../package.json";
import { agentSettings } from "../../src/overseer/agents/settings";
import { fleetSettings } from "../../src/overseer/settings/settings";
import { code, link, page, table } from "./markdown";

const EXPLAINED_IN = {
  "agents.md#permissions": ["permissions"],
  "backends.md": ["backend", "model", "customBackends"],
  "check-ins.md#cadence": ["heartbeatMinutes", "reviewMinutes", "skipQuietCheckIns"],
  "collisions.md": ["collisionWarnings"],
  "copies.md#standing-peers": ["peerLimit"],
  "keeper.md#fresh-context": ["overseerRestartHours", "restartHours"],
  "memory.md": ["memory"],
  "overseers.md": ["overseerPerProject", "leftOutProjects", "handOff", "replies"],
  "reviews.md": ["automaticReviews", "reviewBackends", "busyLoad"],
  "safety.md": ["protect"],
  "screening.md#the-interrupt-budget": ["interruptBudget"],
  "screens.md#which-commands-are-read": ["agentPatterns"],
  "scribe.md": ["reflect", "reflectModel"],
  "spending.md": ["budget", "tokens", "turns", "ceiling"],
  "workers.md#limits": ["workerTypes"],
};

const named = (key: string) =>
  link(code(key), Object.entries(EXPLAINED_IN).find(([, keys]) => keys.includes(key))?.[0]);
const shown = (value: unknown) => code(typeof value === "string" ? value : JSON.stringify(value));

/** What a value may be, in words. */
function kindOf(schema): string {
  // An amount is a number, or a way to write one.
  if (schema.anyOf) return kindOf(schema.anyOf[0]);
  if (schema.enum) return schema.enum.map(shown).join(", ");
  if (schema.type === "array")
    return schema.items?.enum ? `Any of ${kindOf(schema.items)}` : `List${upTo(schema.maxItems)}`;
  if (schema.type === "integer" && schema.maximum < Number.MAX_SAFE_INTEGER)
    return `${schema.minimum} to ${schema.maximum}`;
  return { boolean: "Switch", string: "Text", object: "JSON" }[[schema.type].flat()[0]] ?? "Number";
}

const upTo = (most: number | undefined) => (most ? ` of up to ${most}` : "");

function rowsOf(settings: z.ZodObject, defaultOf: (key: string, value: unknown) => string): string[][] {
  return Object.entries(settings.shape).map(([key, schema]) => [
    named(key),
    kindOf(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })),
    defaultOf(key, schema.parse(undefined)),
    schema.description,
  ]);
}

function editorRows(): string[][] {
  const sections = [manifest.contributes.configuration].flat();
  return sections
    .flatMap(({ properties }) => Object.entries(properties))
    .map(([key, setting]) => {
      const choices = (setting.enumDescriptions ?? []).map((text, at) => `${shown(setting.enum[at])}: ${text}`);
      const means = [setting.description ?? setting.markdownDescription, ...choices].join(" ");
      return [code(key), kindOf(setting), setting.default === "" ? "" : shown(setting.default), means];
    });
}

export function settingsPage(): string {
  const headings = ["Key", "Takes", "Default", "Means"];
  return page(
    "Settings",
    "the settings' schemas and package.json",
    "The fleet's and each agent's settings live in the store, where no repository or agent can change them.\n[Command line](cli.md#settings) says how values are written.",
    "## The fleet\n\nSet them with `overseer config KEY VALUE`, or on the hub's **Fleet** page.",
    table(
      headings,
      rowsOf(fleetSettings, (_key, value) => (value === null ? "None" : shown(value))),
    ),
    "## An agent\n\nSet them with `overseer set NAME KEY=VALUE`, or in the hub's **Settings** tab.",
    table(
      headings,
      rowsOf(agentSettings, (key) => (key in fleetSettings.shape ? "The fleet's" : "")),
    ),
    "## The editor\n\nThese are VS Code settings.",
    table(headings, editorRows()),
  );
}
