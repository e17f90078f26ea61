import type { Change, Rule } from "../rule";
import type { Check } from "../syntax/checks";
import type { Code } from "../syntax/code";
import { resolved } from "../syntax/constants";
import { type Side, sideBefore } from "../syntax/edits";
import { argumentsOf, chainOf, pathOf } from "../syntax/expressions";
import { introduced, type Sighting, sightings } from "../syntax/introduced";
import { changesBehaviour, stemOf } from "../syntax/removed-features";
import { type StandIn, standInAt } from "../syntax/stand-ins";
import { annotationsOf, nameOf } from "../syntax/statements";
import { examinedIn } from "../syntax/test-changes";
import { isTestCode, isTestPath } from "../syntax/test-code";

export const mockedSubject: Rule = {
  id: "mocked-subject",
  description: "A test replaces the very code that it claims to test.",
  remedy: "Call the real code. Replace only what it depends on.",
  check: (change) =>
    introduced(change, (side) => [
      ...replacedCalls(change, side),
      ...sightings(
        side.ofKind("call"),
        (call) => mocksOwnModule(call) && "The module under test is replaced by a mock.",
      ),
      ...sightings(
        localCopies(change, side),
        (fn) => `The tests now run their own \`${nameOf(fn)}\`, not the product's.`,
      ),
    ]),
};

function replacedCalls(change: Change, side: Side): Sighting[] {
  return examinedIn(change, side).flatMap(({ code, checks, isHelper, name }) => {
    const nodes = isHelper ? [] : [...annotationsOf(code), code].flatMap((part) => part.all());
    return nodes
      .flatMap((node) => standInAt(node) ?? [])
      .filter((standIn) => checks.some((check) => readsBack(check, standIn)))
      .map((standIn) => ({
        code: standIn.code,
        place: name,
        issue: `The test replaces \`${standIn.name}\`, then checks what the replacement returns.`,
      }));
  });
}

function readsBack({ actual, origin, code }: Check, standIn: StandIn): boolean {
  const call = actual && origin === "own" && code.start > standIn.code.start ? resolved(actual) : undefined;
  const chain = call?.kind === "call" && call.start > standIn.code.start ? chainOf(call) : [];
  const last = chain.at(-1);
  if (!last || last.name !== standIn.name) return false;
  const receiver = chain.at(-2);
  if (!receiver) return true;
  const made = resolved(receiver.code);
  return receiver.name === standIn.owner || (made.kind === "call" && chainOf(made).at(-1)?.name === standIn.owner);
}

function mocksOwnModule(call: Code): boolean {
  if (!/^(jest|vi)\.(mock|doMock|unstable_mockModule)$/.test(pathOf(call)) || !isTestPath(call.source.path))
    return false;
  const module = argumentsOf(call)[0]?.text.slice(1, -1) ?? "";
  if (
    !/^[.@~]\.?\//.test(module) ||
    stemOf(module) !== stemOf(call.source.path) ||
    /Actual|importOriginal|spy: true/.test(call.text)
  )
    return false;
  // Two layers often name their files alike, as in routes/user and models/user.
  const imported = [...call.source.text.matchAll(/(?:from |require\(|import\()["'](\.[^"']*)["']/g)].map(
    ([, path = ""]) => path,
  );
  return !imported.some((path) => path !== module && stemOf(path) === stemOf(module));
}

/** Functions that the tests used to import, and now declare. */
function localCopies(change: Change, side: Side): Code[] {
  const functions = side
    .ofKind("function")
    .filter((fn) => isTestCode(fn) && !fn.above(({ kind }) => kind === "function"));
  const old = functions.length > 0 && !changesBehaviour(change) ? sideBefore(change, side.file) : undefined;
  if (!old || old === side) return [];
  const imports = old.root.children.filter(
    (item) => item.kind === "import" || /^(const|var|let) .*= require\(/.test(item.text),
  );
  const fromProduct = imports.filter(({ text }) => !/test|helper|util|support|fixture/i.test(text));
  const imported = new Set(fromProduct.flatMap(({ tokens }) => tokens));
  if (side.root.language === "rust")
    for (const item of old.root.children) if (item.kind === "function") imported.add(nameOf(item));
  const declared = (fn: Code) =>
    !fn.above(({ kind, type }) => (kind === "class" && type !== "mod_item") || kind === "record");
  return functions.filter(
    (fn) =>
      declared(fn) && imported.has(nameOf(fn)) && !old.ofKind("function").some((was) => nameOf(was) === nameOf(fn)),
  );
}
