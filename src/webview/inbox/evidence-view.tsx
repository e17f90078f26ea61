import type { Evidence } from "../../overseer/inbox/evidence";
import { useCommand } from "../link/use-command";
import { Icon, MUTED } from "../parts/icon";
import { ErrorNotice } from "../parts/notice";
import { counted } from "../parts/words";
import { KeyCap } from "./key-cap";
import { shortPath } from "./paths";

type Of<Type> = Extract<Evidence, { type: Type }>;

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "gap", "*": "gap" };

export function EvidenceView({ evidence, project }: { evidence: Evidence; project: string | null }) {
  if (evidence.type === "findings") return <Findings {...evidence} />;
  if (evidence.type === "diff") return <Diff {...evidence} path={evidence.path && shortPath(evidence.path, project)} />;
  if (evidence.type === "details") return <pre class="evidence-details">{evidence.text}</pre>;
  // A digit works while the end of a long command is out of sight.
  const lineCount = evidence.text.trimEnd().split("\n").length;
  return (
    <figure class="evidence" aria-label="Command">
      <figcaption>
        <Icon icon="terminal" color={MUTED} />
        Command
        {lineCount > 1 && <span class="muted">{counted(lineCount, "line")}</span>}
      </figcaption>
      <pre>{evidence.text}</pre>
    </figure>
  );
}

function Diff({ path, text, isWhole }: Of<"diff">) {
  const lines = text.split("\n");
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <figure class="evidence" aria-label={`Changes to ${path ?? "files"}`}>
      <figcaption>
        <Icon icon="diff" color={MUTED} />
        <span>{path ?? "Patch"}</span>
        <span class="muted">{isWhole ? "writes the whole file" : `+${count("+")} −${count("-")}`}</span>
      </figcaption>
      <pre class="diff">
        {lines.map((line, index) => (
          <span key={index} data-line={LINE_KINDS[line.charAt(0)]}>
            {line === "@@" ? "⋯" : line}
            {"\n"}
          </span>
        ))}
      </pre>
    </figure>
  );
}

function Findings({ findings, leftOut }: Of<"findings">) {
  const { execute, error } = useCommand();
  const first = findings.findIndex(({ path }) => path);
  const open = (path: string, line: number | null) =>
    execute({ name: "overseer.openFile", argument: { path, line: line ?? undefined } });
  return (
    <>
      <ul class="stack" aria-label="Findings">
        {findings.map(({ file, path, line, issue, rule, excerpt, isOwn }, index) => (
          <li key={index} class="evidence">
            <div class="evidence-finding">
              <Icon icon="error" color="list.errorForeground" />
              <div>
                <p class="written">{issue}</p>
                <p class="row small muted">
                  {path && (
                    <button type="button" class="file-link" title={path} onClick={() => open(path, line)}>
                      <span>{line ? `${file}:${line}` : file}</span>
                      {index === first && <KeyCap name="o" />}
                    </button>
                  )}
                  <span>{rule}</span>
                  {!isOwn && <span>Of unknown authorship, so never sent back</span>}
                </p>
              </div>
            </div>
            {excerpt && <pre>{excerpt}</pre>}
          </li>
        ))}
      </ul>
      {leftOut > 0 && <p class="muted">And {leftOut} more. “Overseer: Audit Changes” lists them.</p>}
      <ErrorNotice error={error} />
    </>
  );
}
