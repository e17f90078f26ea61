import { provideVSCodeDesignSystem, vsCodeButton, vsCodeCheckbox } from "@vscode/webview-ui-toolkit";
import type { HTMLAttributes } from "preact";

/** Called by each control, so that a page's first rows do not wait for it. */
export function defineToolkit(): void {
  if (!customElements.get("vscode-button")) provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox());
}

type ToolkitProps<Own> = HTMLAttributes<HTMLElement> & Own;

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": ToolkitProps<{ appearance: "primary" | "secondary"; disabled: boolean }>;
      "vscode-checkbox": ToolkitProps<{ checked: boolean }>;
    }
  }
}
