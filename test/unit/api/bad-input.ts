import { z } from "zod";

/** An input with one fault, and the path of the field that has it. */
export interface BadInput {
  fault: string;
  path: (string | number)[];
  value: unknown;
}

// Longer than any bound, so a field that has none is caught.
const UNBOUNDED = { text: 300_000, list: 5000 };

const OF_EACH_TYPE = Object.entries({ string: "text", object: { not: "text" }, boolean: true });

export const jsonSchemaOf = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input" });

function branchesOf(schema) {
  return (schema.anyOf ?? schema.oneOf ?? [schema]).flatMap((branch) =>
    branch === schema ? [branch.type].flat().map((type) => ({ ...branch, type })) : branchesOf(branch),
  );
}

/** The least value that the schema takes. */
export function validInput(schema): unknown {
  const [branch] = branchesOf(schema);
  if ("const" in branch) return branch.const;
  if (branch.enum) return branch.enum[0];
  if (branch.type === "array") return Array.from({ length: branch.minItems ?? 0 }, () => validInput(branch.items));
  if (branch.type === "object")
    return Object.fromEntries((branch.required ?? []).map((name) => [name, validInput(branch.properties[name])]));
  return { string: "x", integer: Math.max(1, branch.minimum ?? 1), number: 1, boolean: true }[branch.type] ?? null;
}

/** Every way to get one thing wrong, at every depth and in every branch of a union. */
export function badInputs(schema): BadInput[] {
  // It takes any JSON.
  if (schema.$ref || !(schema.type || schema.anyOf || schema.oneOf)) return [];
  const branches = branchesOf(schema);
  const [, wrong] = OF_EACH_TYPE.find(([name]) => !branches.some(({ type }) => type === name));
  return [{ fault: "wrong type", path: [], value: wrong }, ...branches.flatMap(faultsOf)];
}

function faultsOf(schema): BadInput[] {
  const here = (fault: string, value: unknown) => ({ fault, path: [], value });
  if ("const" in schema) return [];
  if (schema.enum) return [here("not a choice", "no such choice")];
  if (schema.type === "string") return [here("too long", "x".repeat((schema.maxLength ?? UNBOUNDED.text) + 1))];
  if (schema.type === "integer") return [here("not whole", 1.5), here("too large", 1e21)];
  if (schema.type === "array") {
    const tooMany = Array((schema.maxItems ?? UNBOUNDED.list) + 1).fill(validInput(schema.items));
    return [here("too long", tooMany), ...badInputs(schema.items).map((bad) => inside(0, bad, [bad.value]))];
  }
  if (schema.type !== "object") return [];
  const valid = validInput(schema) as object;
  const withField = (name: string, bad: BadInput) => inside(name, bad, { ...valid, [name]: bad.value });
  const isRecord = !schema.properties;
  const fields = isRecord ? { some: schema.additionalProperties } : schema.properties;
  return [
    ...(isRecord ? [] : [withField("noSuchField", here("unknown", 1))]),
    ...(schema.required ?? []).map((name) => withField(name, here("missing", undefined))),
    ...Object.entries(fields).flatMap(([name, field]) => badInputs(field).map((bad) => withField(name, bad))),
  ];
}

function inside(step: string | number, { fault, path }: BadInput, value: unknown): BadInput {
  return { fault, path: [step, ...path], value };
}
