import type { Code } from "./code";
import type { Side } from "./edits";
import { argumentsOf, bare, chainOf, holderOf, lastName, pathOf, sidesOf } from "./expressions";
import { namedFunctionAround, nameOf } from "./statements";

const SIFTS_OUT_ERRORS = /^\s*\.(flatten\(\)|filter_map\((Result::ok|\|\w+\| \w+\.ok\(\))\))$/;

/** In Go and Rust an error is a value, and is swallowed by not looking at it. Gives the call whose result is dropped. */
export function droppedAt(code: Code): { call: Code; isExplicit: boolean } | undefined {
  if (code.language !== "go" && code.language !== "rust") return undefined;
  if (code.kind === "assign") {
    const { target, value } = sidesOf(code);
    const otherwise = /^let Ok\(/.test(code.text) ? code.field("alternative") : undefined;
    if (value && otherwise)
      return /Err|err|bail|panic|exit/.test(otherwise.text) ? undefined : { call: value, isExplicit: false };
    const isBlank =
      code.language === "go" ? target?.children.at(-1)?.text === "_" : /^(let )?_\w*\s*[:=]/.test(code.text);
    if (!isBlank || !value || /\?\s*;?$/.test(code.text)) return undefined;
    const isNamed = code.language === "rust" && !/^(let )?_\s*[:=]/.test(code.text);
    return /^(unwrap|expect)$/.test(lastName(value)) ? undefined : { call: value, isExplicit: !isNamed };
  }
  if (code.type === "let_condition" && /^let Ok\(/.test(code.text) && !code.parent?.field("alternative")) {
    const value = code.field("value");
    return value && { call: bare(value), isExplicit: false };
  }
  if (code.kind !== "call") return undefined;
  const isStatement = code.parent?.type === "expression_statement";
  const [receiver, last] = [chainOf(code).at(-2)?.code, lastName(code)];
  if (code.language === "go") return isStatement ? { call: code, isExplicit: false } : undefined;
  const sifted =
    receiver && SIFTS_OUT_ERRORS.test(code.source.text.slice(receiver.end, code.end)) && mappedBy(receiver);
  if (sifted) return { call: sifted, isExplicit: false };
  const isBlind =
    /^(ok|unwrap_or_default|unwrap_or)$/.test(last) ||
    (last === "unwrap_or_else" && /^\|_\w*\|(?!.*(panic|exit))/s.test(argumentsOf(code)[0]?.text ?? ""));
  if (receiver && isBlind && code.parent?.type !== "try_expression") {
    return { call: receiver, isExplicit: isStatement };
  }
  const [dropped] = pathOf(code) === "drop" ? argumentsOf(code) : [];
  if (dropped?.kind === "call") return { call: dropped, isExplicit: true };
  return isStatement ? { call: code, isExplicit: false } : undefined;
}

/** The call in `.map(|x| call(x))`. */
function mappedBy(map: Code): Code | undefined {
  return map.kind === "call" && lastName(map) === "map" ? argumentsOf(map)[0]?.field("body") : undefined;
}

/** Names a call by its function and what it calls. */
export function callKey(call: Code): string {
  return `${nameOf(namedFunctionAround(call))} ${pathOf(call)}`;
}

/** The calls whose errors this version passes on or looks at. */
export function heededIn(side: Side): string[] {
  if (side.root.language !== "go" && side.root.language !== "rust") return [];
  return side.ofKind("call").filter(isHeeded).map(callKey);
}

function isHeeded(call: Code): boolean {
  const holder = holderOf(call);
  if (call.language === "go") {
    if (holder?.kind === "return")
      return (
        /\berror\)?$/.test(namedFunctionAround(call)?.field("result")?.text ?? "") && call.parent?.children.length === 1
      );
    return holder?.kind === "assign" && /err/i.test(sidesOf(holder).target?.children.at(-1)?.text ?? "");
  }
  const after = call.source.text.slice(call.end, call.end + 80);
  if (holder?.type === "closure_expression" && /^\)\s*\.collect\b/.test(after)) {
    return /Result/.test(after + namedFunctionAround(call)?.field("return_type")?.text);
  }
  const isResult =
    holder?.kind === "block" && /^\s*\}/.test(after) && /Result/.test(holder.parent?.field("return_type")?.text ?? "");
  return isResult || /^\s*(\.await)?\s*(\?|\.(map_err|expect|unwrap|context|with_context)\()/.test(after);
}
