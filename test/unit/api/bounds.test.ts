import assert from "node:assert/strict";
import { z } from "zod";
import { LIMITS } from "../../../src/overseer/base/limits";
import { fleetSettings } from "../../../src/overseer/settings/settings";
import { jsonSchemaOf } from "./bad-input";
import { OPERATIONS } from "./requests";

/** Any JSON, which the limits on a body bound. The first is then read by its setting's schema. */
const FREE_FORM = ["settings.set.value", "editorModels.report.event.calls[].input"];

/** The path of each text, list and map that could be of any size. */
function unbounded(schema, path: string): string[] {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return branches.flatMap((branch) => unbounded(branch, path));
  if (schema.enum || "const" in schema) return [];
  const unless = (bound: unknown) => (bound === undefined ? [path] : []);
  return [schema.type].flat().flatMap((type) => {
    if (type === "string") return unless(schema.maxLength);
    if (type === "array") return [...unless(schema.maxItems), ...unbounded(schema.items ?? {}, `${path}[]`)];
    if (type !== "object") return unless(type);
    const fields = Object.entries(schema.properties ?? {}).flatMap(([name, each]) =>
      unbounded(each, `${path}.${name}`),
    );
    if (schema.additionalProperties === false) return fields;
    return [
      ...fields,
      ...unless(schema.maxProperties),
      ...unbounded(schema.propertyNames ?? {}, `${path} (its keys)`),
      ...unbounded(schema.additionalProperties ?? {}, `${path}.*`),
    ];
  });
}

describe("the bounds on input", () => {
  it("cover every text, list and map of every operation and setting", () => {
    const schemas = [...OPERATIONS.map(([name, { input }]) => [name, input]), ...Object.entries(fleetSettings.shape)];
    const found = schemas.flatMap(([name, schema]) => unbounded(jsonSchemaOf(schema), name));
    assert.deepEqual(found.sort(), FREE_FORM.toSorted(), "Give each a .max(), or use a field of base/fields.ts.");
  });

  it("are missed at no depth", () => {
    const inner = z.strictObject({ text: z.string().nullable(), map: z.record(z.string().max(1), z.int()) });
    const schema = z.strictObject({ list: z.union([z.int(), z.array(inner)]), any: z.unknown() });
    assert.deepEqual(unbounded(jsonSchemaOf(schema), ""), [".list", ".list[].text", ".list[].map", ".any"]);
  });

  it("refuse a map with too many entries", () => {
    const backends = (length: number) =>
      Object.fromEntries(Array.from({ length }, (_, index) => [`b${index}`, { command: "x" }]));
    const faultOf = (length: number) => fleetSettings.shape.customBackends.safeParse(backends(length)).error?.message;
    assert.equal(faultOf(LIMITS.entries), undefined);
    assert.match(faultOf(LIMITS.entries + 1), /at most 100 entries/);
  });
});
