import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DOCS, GENERATED_PAGES } from "./pages";

for (const [name, text] of Object.entries(GENERATED_PAGES)) writeFileSync(join(DOCS, name), text());
