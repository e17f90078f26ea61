import { statSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "./support/figure";

export const needsPackage = true;

export async function measure(): Promise<Figure[]> {
  const { size } = statSync(join(__dirname, "..", "..", "overseer.vsix"));
  return [{ name: "Package size", value: size / 1e6, unit: "MB", target: { atMost: 5 } }];
}
