// Fills the cache before the browser tier's lanes start, so that only one editor runs.
import { editorThemes } from "./editor-themes";

void editorThemes().then(() => process.exit(0));
