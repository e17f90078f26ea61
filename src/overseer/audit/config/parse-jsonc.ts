import { type ParseError, parse } from "jsonc-parser/lib/esm/main.js";

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.length > 0 ? undefined : (value ?? {});
}
