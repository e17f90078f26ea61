import { pathToFileURL } from "node:url";
import { VERSION } from "../base/version";
import { ENGINE_RULES } from "./engine-rules";
import { RULES } from "./rules/catalog";
import type { Finding, Verdict } from "./verdict";

/** The verdict as a SARIF 2.1.0 log. A waived finding is a suppressed result. */
export function sarifOf(verdict: Verdict) {
  const rules = [...Object.values(ENGINE_RULES), ...RULES];
  const resultOf = ({ rule, file, line, issue, evidence }: Finding) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: "error",
    message: { text: asMessage(`${issue}\n${evidence}`) },
    // Code scanning refuses a result with no place, so a failed command is laid at the root.
    locations: [locationOf(file ?? ".", line)],
  });
  const skipped = verdict.files.filter(({ examined }) => examined !== "syntax");
  const notifications = [
    ...skipped.map(({ path, examined, reason }) => ({
      level: "note",
      message: { text: `${examined === "none" ? "Not examined" : "Boundary and text rules only"}: ${reason}.` },
      locations: [locationOf(path, null)],
    })),
    ...verdict.notes.map((note) => ({ level: "note", message: { text: asMessage(note) } })),
  ];
  const driver = {
    name: "Overseer",
    version: VERSION,
    rules: rules.map(({ id, description, remedy }) => ({
      id,
      shortDescription: { text: description },
      help: { text: remedy },
    })),
  };
  const { status, tree, baseTree, commands, proof, findingsLeftOut } = verdict;
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        originalUriBaseIds: { ROOT: { uri: pathToFileURL(verdict.root).href.replace(/\/?$/, "/") } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: [
          ...verdict.findings.map((finding) => ({ ...resultOf(finding), suppressions: [] })),
          ...verdict.waived.map((finding) => ({
            ...resultOf(finding),
            suppressions: [{ kind: "external", justification: finding.reason }],
          })),
        ],
        properties: { status, tree, baseTree, commands, proof, findingsLeftOut },
      },
    ],
  };
}

function locationOf(path: string, line: number | null) {
  const artifactLocation = { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "ROOT" };
  return { physicalLocation: { artifactLocation, ...(line !== null && { region: { startLine: line } }) } };
}

/** In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder. */
function asMessage(text: string): string {
  return text.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]").replace(/\{\d+\}/g, "{$&}");
}
