import type { Code } from "./code";
import { argumentsOf, chainOf, pathOf, sidesOf } from "./expressions";

/** A function or a method that a test replaces with a canned answer. */
export interface StandIn {
  code: Code;
  name: string;
  /** The object or module that it belongs to. Empty for a plain function. */
  owner: string;
}

const CANNED =
  /^(mock(Return|Resolved)Value(Once)?|mockImplementation(Once)?|returns|resolves|callsFake|and|thenReturn|willReturn|thenAnswer)$/;

export function standInAt(code: Code): StandIn | undefined {
  if (code.kind === "assign") return assigned(code);
  if (code.kind !== "call") return undefined;
  const chain = chainOf(code);
  const at = (name: RegExp) => chain.find((link) => link.args && name.test(link.name));
  const isCanned = CANNED.test(chain.at(-1)?.name ?? "") || pathOf(code).includes(".and.return");
  const named = (args: Code[]) => {
    const [first, second] = args;
    if (first?.kind === "string") return fromPath(code, first.text.slice(1, -1));
    return first && second?.kind === "string" ? fromPath(code, `${first.text}.${second.text.slice(1, -1)}`) : undefined;
  };

  if (code.language === "python") {
    return /(^|\.)(patch(\.object)?|setattr)$/.test(pathOf(code)) && !/\bwraps=/.test(code.text)
      ? named(argumentsOf(code))
      : undefined;
  }
  if (code.language === "java") {
    if (chain.at(-2)?.name === "when" && at(/^doReturn$/))
      return fromPath(code, `${chain.at(-2)?.args?.[0]?.text}.${chain.at(-1)?.name}`);
    const stubbed = isCanned ? at(/^(when|given)$/)?.args?.[0] : undefined;
    const call = stubbed?.kind === "function" ? stubbed.field("body") : stubbed;
    return call && fromPath(code, pathOf(call));
  }
  if (/mock\.method$/.test(pathOf(code)) && argumentsOf(code).length > 2) return named(argumentsOf(code));
  if (!isCanned) return undefined;
  const spy = at(/^(spyOn|stub)$/);
  if (spy) return named(spy.args ?? []);
  const mocked = at(/^mocked$/)?.args?.[0];
  return fromPath(code, mocked ? pathOf(mocked) : pathOf(code).replace(/\.\w+$/, ""));
}

function assigned(code: Code): StandIn | undefined {
  const { target, value } = sidesOf(code);
  if (!target || !value) return undefined;
  if (target.text.endsWith(".return_value")) return fromPath(code, target.text.replace(/\.return_value$/, ""));
  const isMock = /^((jest|vi)\.fn\b.*(=>|Value)|sinon\.stub\(\)\.|(mock\.)?(Magic|Async)?Mock\(.*return_value)/s.test(
    value.text,
  );
  const replaces = /^assignment/.test(code.type) && (code.language === "go" || target.kind === "member");
  return isMock || (replaces && value.kind === "function") ? fromPath(code, target.text) : undefined;
}

function fromPath(code: Code, path: string): StandIn {
  const [name = "", owner = ""] = path.replace(".prototype", "").split(".").reverse();
  return { code, name, owner };
}
