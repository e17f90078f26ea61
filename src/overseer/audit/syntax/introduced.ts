import type { Change, Flaw } from "../rule";
import type { Code } from "./code";
import { addTo, editsOf, type Side } from "./edits";
import { namedFunctionAround, nameOf } from "./statements";
import { shapeOf } from "./tokens";

export interface Sighting {
  code: Code;
  issue: string;
  /** The code by which it is recognised after a move, if more than `code` itself. */
  within?: Code | undefined;
  /** The name of what it lies in, if not the nearest named function's. */
  place?: string;
}

const EVIDENCE_CHARACTERS = 160;

export function flawAt(code: Code, issue: string, quoted: Code = code): Flaw {
  const evidence = quoted.text.replace(/\s+/g, " ");
  return {
    file: code.source.path,
    line: code.line,
    issue,
    evidence: evidence.length > EVIDENCE_CHARACTERS ? `${evidence.slice(0, EVIDENCE_CHARACTERS)}…` : evidence,
  };
}

/** What `find` sees after the change and did not see before it, even elsewhere, under other names or slightly edited. */
export function introduced(change: Change, find: (side: Side) => Sighting[]): Flaw[] {
  const edits = editsOf(change);
  const look = (sides: Side[]) => sides.flatMap((side) => find(side).map((seen) => ({ ...seen, file: side.file })));
  const now = look(edits.after);
  if (now.length === 0) return [];
  const tokens = ({ code, within }: Sighting) => (within ?? code).tokens;
  const place = (seen: Sighting) => seen.place ?? nameOf(namedFunctionAround(seen.code));
  const { added } = pairUp(look(edits.before), now, [
    (seen) => `${seen.file} ${place(seen)} ${tokens(seen).join(" ")}`,
    (seen) => tokens(seen).join(" "),
    (seen) => `${seen.file} ${place(seen)} ${seen.issue}`,
    (seen) => `${seen.issue} ${shapeOf(tokens(seen))}`,
  ]);
  return distinct(added.map(({ code, issue }) => flawAt(code, issue)));
}

export function distinct(flaws: Flaw[]): Flaw[] {
  return [...new Map(flaws.map((flaw) => [`${flaw.file}:${flaw.line}`, flaw])).values()];
}

/** Matches old things with new ones by each key in turn, strictest first. An empty key matches nothing. */
export function pairUp<Thing>(before: Thing[], after: Thing[], keys: ((thing: Thing) => string)[]) {
  const pairs: [Thing, Thing][] = [];
  let [removed, added] = [before, after];
  for (const keyOf of keys) {
    if (removed.length === 0 || added.length === 0) break;
    const waiting = new Map<string, Thing[]>();
    for (const thing of removed.toReversed()) addTo(waiting, keyOf(thing), thing);
    waiting.delete("");
    const taken = new Set<Thing>();
    added = added.filter((thing) => {
      const old = waiting.get(keyOf(thing))?.pop();
      if (old === undefined) return true;
      taken.add(old);
      pairs.push([old, thing]);
      return false;
    });
    removed = removed.filter((thing) => !taken.has(thing));
  }
  return { pairs, removed, added };
}

/** Turns a function that names a node's fault, if it has one, into sightings. */
export function sightings(nodes: readonly Code[], faultOf: (code: Code) => string | false | undefined): Sighting[] {
  return nodes.flatMap((code) => {
    const issue = faultOf(code);
    return issue ? [{ code, issue }] : [];
  });
}
