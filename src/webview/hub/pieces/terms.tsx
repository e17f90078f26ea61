import type { ComponentChildren } from "preact";

/** A row of a `terms` list, left out when it has nothing to say. */
export function Term({ label, children }: { label: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <>
      <dt class="muted">{label}</dt>
      <dd class="written">{children}</dd>
    </>
  );
}

function Codes({ texts }: { texts: string[] }) {
  return (
    <span class="row">
      {texts.map((text) => (
        <code key={text}>{text}</code>
      ))}
    </span>
  );
}

export function ContractTerms(contract: { allowedFiles?: string[]; verify?: string[]; acceptance?: string[] }) {
  const { allowedFiles = [], verify = [], acceptance = [] } = contract;
  return (
    <>
      <Term label="May change">{allowedFiles.length > 0 ? <Codes texts={allowedFiles} /> : "Any file"}</Term>
      <Term label="Must pass">{verify.length > 0 && <Codes texts={verify} />}</Term>
      <Term label="Accepted when">{acceptance.join("\n")}</Term>
    </>
  );
}
