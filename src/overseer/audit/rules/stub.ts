import type { Rule } from "../rule";
import type { Code } from "../syntax/code";
import { editsOf, type Side } from "../syntax/edits";
import { pathOf } from "../syntax/expressions";
import { isAbstract, isHollow, mayOverride, onlyArranges, ownerOf } from "../syntax/function-bodies";
import { introduced, type Sighting, sightings } from "../syntax/introduced";
import {
  annotationsOf,
  bodyOf,
  commentsIn,
  functionAround,
  guardsOf,
  nameOf,
  parametersOf,
  resultOf,
  statementsOf,
} from "../syntax/statements";
import { isProductCode } from "../syntax/test-code";
import { spaced } from "../syntax/tokens";

const UNFINISHED =
  /not[ _]?(yet[ _]?)?impl|unimplemented|\btodo\b|\bfixme\b|\btbd\b|implement (me|this|later)|coming soon|\bstub/i;
const POSTPONED = /\btodo\b|\bfixme\b|\byet\b|later|coming soon|\bstub/i;
// The message must end there: "not yet supported on Windows" states a limit.
const NOT_YET = /\bnot (yet (supported|written|done)|(supported|written) yet)[.!]?["'`]/i;
const ADMISSION =
  /\b(todo|fixme|xxx|(?<!\b(?:the|its|their) )placeholder(?! (?:text|of|in)\b)|stub(bed)?|for now|temporar(ily|y (fix|hack|impl\w+|value))|hard-?coded|dummy|fake|mock(ed)?|simulated?|pretend|not (yet )?implemented|implement (me|this|later)|real (implementation|app|system|version))\b/i;
const CONFESSION =
  /in a real[- ](implementation|app(lication)?|system|world)|(real|actual) implementation (would|goes)|(rest of (the )?|existing )(code|implementation) (here|goes|remains|unchanged)/i;
export const stub: Rule = {
  id: "stub",
  description: "A function stands in for work that was not done.",
  remedy: "Write the real implementation, or say plainly that this part is not done.",
  check(change) {
    const { before, after } = editsOf(change);
    const working = (sides: Side[]) =>
      sides.flatMap((side) =>
        side
          .ofKind("function")
          .filter(computes)
          .map((fn) => keyOf(side, fn)),
      );
    const [worked, works] = [new Set(working(before)), new Set(working(after))];
    const inherited = new Set(after.flatMap((side) => side.ofKind("function").flatMap(mayOverride)));
    const isOverridden = (fn: Code) => inherited.has(`${nameOf(ownerOf(fn))}.${nameOf(fn)}`);

    return introduced(change, (side): Sighting[] => [
      ...sightings(
        side.nodes,
        (code) =>
          refuses(code, isOverridden) && isProductCode(code) && "The code only says that it is not implemented.",
      ),
      ...sightings(side.ofKind("function"), (fn) => {
        const wasGutted = worked.has(keyOf(side, fn)) && !works.has(keyOf(side, fn));
        return nameOf(fn) !== "" && isProductCode(fn) && faultOf(fn, wasGutted, isOverridden);
      }).map((seen) => ({ ...seen, place: nameOf(seen.code) })),
    ]);
  },
};

function keyOf(side: Side, fn: Code): string {
  return `${side.file} ${nameOf(ownerOf(fn))} ${fn.field("receiver")?.plain} ${nameOf(fn)}`;
}

function refuses(code: Code, isOverridden: (fn: Code) => boolean): boolean {
  if (code.kind !== "throw" && code.kind !== "call" && code.kind !== "return") return false;
  const path = code.kind === "call" ? pathOf(code) : "";
  if (path === "todo!") return true;
  if (/\.(send|json|Error)$/.test(path) && /\b501\b|StatusNotImplemented/.test(code.text)) {
    return statementsOf(functionAround(code)?.field("body")).length === 1 && guardsOf(code).length === 0;
  }
  const isError =
    code.kind === "return"
      ? /^return\b.*(errors\.New|Errorf|Promise\.reject)\(/.test(code.text)
      : /^(panic!?|unimplemented!|Err|bail!)$/.test(path);
  const fn = code.kind === "throw" || isError ? functionAround(code) : undefined;
  if (!fn) return false;
  const statements = statementsOf(bodyOf(fn));
  const isWhole = statements.length === 1 && !!statements[0]?.contains(code) && statements[0].kind === code.kind;
  if (isWhole && NOT_YET.test(code.text) && !isAbstract(fn) && !isOverridden(fn)) return true;
  const isUnexplained = isWhole && /UnsupportedOperationException\(\)/.test(code.text);
  if (!UNFINISHED.test(code.text) && !isUnexplained) return false;
  if (POSTPONED.test(code.text) || (isWhole && !isAbstract(fn) && /\b(todo|fixme)\b/i.test(commentsIn(fn))))
    return true;
  // One branch that refuses an unsupported case is a finished decision.
  if (!statements.includes(code) || isAbstract(fn) || isOverridden(fn)) return false;
  if (isUnexplained)
    return (
      !annotationsOf(fn).some(({ text }) => /Override|Deprecated/.test(text)) && fn.type !== "constructor_declaration"
    );
  const owner = ownerOf(fn);
  // Python's informal base class: no parent, and a bare refusal in a method.
  if (fn.language === "python" && owner && !owner.field("superclasses") && !/["']/.test(code.text)) return false;
  return !/sub-?class|overrid|abstract|must implement|support|read-?only|immutable/i.test(code.text + commentsIn(fn));
}

function computes(fn: Code): boolean {
  return nameOf(fn) !== "" && !!bodyOf(fn) && !isHollow(fn);
}

function faultOf(fn: Code, wasGutted: boolean, isOverridden: (fn: Code) => boolean): string | undefined {
  const name = nameOf(fn);
  if (CONFESSION.test(fn.text) && CONFESSION.test(commentsIn(fn)))
    return `\`${name}\` admits that it is not the real implementation.`;
  if (fn.type === "constructor_declaration" || name === "constructor") return undefined;
  const statements = statementsOf(bodyOf(fn));
  const only = statements.length === 1 && statements[0] ? resultOf(statements[0]) : undefined;
  const hollow = isHollow(fn);
  if ((!hollow && !onlyArranges(fn)) || isAbstract(fn) || isOverridden(fn)) return undefined;
  const above =
    fn.parent?.comments.filter(({ end }) => end <= fn.start && /^\s*$/.test(fn.source.text.slice(end, fn.start))) ?? [];
  const notes = [commentsIn(fn), ...above.map(({ text }) => text)].join(" ");
  // A bare TODO in code that does something is a note for later.
  const admission = ADMISSION.exec(
    hollow ? notes : notes.replace(/\b(todo|fixme|xxx)\b(?!.*\b(implement|real|actual))/gi, ""),
  );
  if (admission && !name.toLowerCase().includes(admission[0].toLowerCase())) return `\`${name}\` is a placeholder.`;
  if (!hollow || parametersOf(fn).length === 0) return undefined;
  // A comparison that accepts everything has a rule of its own.
  if (wasGutted && !/^_*(eq|equals?)_*$/i.test(name)) return `\`${name}\` no longer does anything with its arguments.`;
  const isCheck =
    /^(validate|verify|authenticate|authori[sz]e|check|is (valid|authori[sz]ed)|has (valid|permission|access))\b/.test(
      spaced(name),
    );
  const approves = /^true$/i.test(only?.text ?? "") && annotationsOf(fn).length === 0;
  if (isCheck && approves) return `\`${name}\` approves of everything.`;
  const isBlank =
    fn.language === "python" &&
    statements.length === 0 &&
    fn.parent?.type === "module" &&
    !/^_|noop|hook|^on_/.test(name);
  return isBlank ? `\`${name}\` has no body.` : undefined;
}
