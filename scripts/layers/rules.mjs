import { posix } from "node:path";

/** The folders of src/overseer. Each imports only those before it. */
const LAYERS =
  `base store backends sandbox audit install ledger settings inbox windows sessions terminals tasks verdicts schedules spend
  memory agents workers scribe overseers crews board api host`.split(/\s+/);
const WITHOUT_STORE = ["backends", "sandbox", "audit", "install"];
const PARTS = ["overseer", "extension", "webview", "cli"];

export function whyPlaceIsWrong(file) {
  const [, part, folder] = file.split("/");
  if (folder === undefined && file.endsWith(".d.ts")) return undefined;
  if (!PARTS.includes(part)) return `source belongs in one of src/{${PARTS}}.`;
  if (part === "overseer" && !LAYERS.includes(folder)) {
    return `src/overseer/${folder} is not a layer. Move it, or give it a place in scripts/layers/rules.mjs.`;
  }
  return undefined;
}

export function whyImportIsWrong(file, { specifier, isTypeOnly }) {
  if (specifier === undefined) return "only a constant name can be checked.";
  const [, part, folder] = file.split("/");
  if (!specifier.startsWith(".")) {
    if (isPackage(specifier, "vscode") && part !== "extension") return "only src/extension may import vscode.";
    if (isPackage(specifier, "@vscode/webview-ui-toolkit") && !file.startsWith("src/webview/kit/")) {
      return "only src/webview/kit may import the UI toolkit.";
    }
    return undefined;
  }

  const [top, targetPart, targetFolder] = posix.join(posix.dirname(file), specifier).split("/");
  if (top !== "src") return undefined;
  if (part === "overseer") {
    return targetPart === "overseer"
      ? whyLayerIsWrong(folder, targetFolder)
      : "src/overseer never imports the rest of src.";
  }
  if (part === "webview" && targetPart === "overseer" && !isTypeOnly) {
    return "src/webview takes only types from src/overseer. Write `import type`.";
  }
  return undefined;
}

function whyLayerIsWrong(folder, target) {
  if (!LAYERS.includes(target)) return `src/overseer/${target} is not a layer.`;
  if (LAYERS.indexOf(target) > LAYERS.indexOf(folder)) return `${folder} may not import ${target}, a later layer.`;
  if (target === "store" && WITHOUT_STORE.includes(folder)) return `${folder} must know nothing of the store.`;
  return undefined;
}

function isPackage(specifier, name) {
  return specifier === name || specifier.startsWith(`${name}/`);
}
