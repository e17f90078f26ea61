import { join } from "node:path";
import { limitsPage } from "./limits-page";
import { operationsPage } from "./operations-page";
import { settingsPage } from "./settings-page";

export const DOCS = join(__dirname, "..", "..", "docs");

/** The pages of the manual that are written from the code, by their file's name. */
export const GENERATED_PAGES = {
  "limits.md": limitsPage,
  "operations.md": operationsPage,
  "settings.md": settingsPage,
};
