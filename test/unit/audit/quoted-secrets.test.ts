import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { withoutQuotedSecrets } from "../../../src/overseer/audit/quoted-secrets";

describe("a finding that quotes a secret", () => {
  const secret = createHash("sha1").update("quoted").digest("hex");
  const files = [{ before: { path: "a.py", text: `password = "${secret}"\n` }, after: undefined }];
  const finding = (rule: string, evidence: string) => ({
    rule,
    file: "a.py",
    line: 1,
    issue: "",
    evidence,
    remedy: "",
  });

  it("loses it even when it is bare or cut short", async () => {
    const quotes = [`check("${secret}")`, `check("${secret.slice(0, 12)}…`, "check(1)"];
    const shown = await withoutQuotedSecrets(
      quotes.map((quote) => finding("any", quote)),
      files,
    );
    assert.deepEqual(
      shown.map(({ evidence }) => evidence),
      ['check("[secret removed]")', 'check("[secret removed]', "check(1)"],
    );
  });

  it("is withheld on a line that the rule on secrets objects to", async () => {
    const [other] = await withoutQuotedSecrets([finding("any", "unknown shape"), finding("secret", "")], files);
    assert.equal(other?.evidence, "The line holds a secret, and is not shown.");
  });
});
